package cursor

import (
	"strconv"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/snowflake"
	"github.com/trendline/trendline/timeline/internal/store"
)

// Moment is a place in the change log: what a poll id holds.
type Moment struct{ Epoch, Seq, Clock int64 }

// MomentOf returns the place of a head.
func MomentOf(h store.Head) Moment { return Moment{h.Epoch, h.Seq, h.Clock} }

// String returns the poll id.
func (m Moment) String() string { return encodeNumbers(pollIDPrefix, m.Epoch, m.Seq, m.Clock) }

func (m Moment) plausible() bool { return m.Clock < snowflake.End.UnixMilli() }

// Since is the lower bound of a list. It holds a tweet id or a moment in the log, or neither if the list has
// no bound.
type Since struct {
	ID int64
	Moment
}

// ParseSince reads a tweet id or a poll id. "" is neither.
func ParseSince(field, text string) (s Since, err error) {
	if text == "" {
		return Since{}, nil
	}
	if id, err := strconv.ParseUint(text, 10, 63); err == nil {
		return Since{ID: int64(id)}, nil
	}
	if !decodeNumbers(pollIDPrefix, text, &s.Epoch, &s.Seq, &s.Clock) || !s.plausible() {
		return Since{}, fault.Invalid.New("%s is neither a tweet id nor a poll id", field)
	}
	return s, nil
}

// Checked compares s with a fresh head of the log. If s is ahead of it, the database has been restored since
// s was given out, and the result is marked as being from another epoch.
func (s Since) Checked(head store.Head) Since {
	if s.Epoch == head.Epoch && s.Seq > head.Seq {
		s.Epoch++
	}
	return s
}

// Bounds returns an id and a change number. The tweets wanted are above both.
//
// A tweet that commits after a moment is stamped no earlier than that moment's clock minus the log's Lag, and
// the id comes from that time. A change number from another epoch means nothing, so in that case the id is
// the only bound, and some tweets may be repeated.
func (s Since) Bounds(head store.Head) (id, seq int64) {
	if s.Epoch == 0 {
		return s.ID, 0
	}
	if s.Epoch != head.Epoch {
		return max(snowflake.New(s.Clock-head.Lag-check.ClockAllowance.Milliseconds(), 0)-1, 0), 0
	}
	return max(snowflake.New(s.Clock-head.Lag, 0)-1, 0), s.Seq
}

// In returns a moment of head's epoch that is no later than s.
func (s Since) In(head store.Head) Moment {
	if s.Epoch == head.Epoch {
		return s.Moment
	}
	id, _ := s.Bounds(head)
	return Moment{Epoch: head.Epoch, Clock: snowflake.Time(id).UnixMilli()}
}
