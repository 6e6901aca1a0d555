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
func (m Moment) String() string { return sealNumbers(pollIDSort, m.Epoch, m.Seq, m.Clock) }

func (m Moment) plausible() bool { return m.Clock < snowflake.End.UnixMilli() }

// Since is the lower end of a list: a tweet id or a moment, or neither.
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
	if !unsealNumbers(pollIDSort, text, &s.Epoch, &s.Seq, &s.Clock) || !s.plausible() {
		return Since{}, fault.Invalid.New("%s is neither a tweet id nor a poll id", field)
	}
	return s, nil
}

// Checked returns s, unless it is ahead of a fresh head. Then the database has
// been restored since, and s is as good as from another epoch.
func (s Since) Checked(head store.Head) Since {
	if s.Epoch == head.Epoch && s.Seq > head.Seq {
		s.Epoch++
	}
	return s
}

// Bounds returns an id and a change number. The tweets wanted are above both.
//
// A tweet that commits after a moment is stamped no earlier than that moment's
// clock less the lag, which gives the id. A number from another epoch says
// nothing, so then the id must do alone, at the price of some repeats.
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
