package sketch

import (
	"bytes"

	"github.com/trendline/trendline/internal/counting/hll"
)

// Detail is what is known of a tracked item beside its count.
type Detail struct {
	// Spelling is the majority spelling of the item's events since it has been tracked, if one has a
	// majority. It is empty when that is the item itself.
	Spelling []byte
	// Users has the users of the unsent events, and Named is how many of those had one.
	Users  hll.Set
	Named  int64
	lead   int64 // Spelling's lead in a Boyer-Moore vote
	unsent bool
	bytes  int // as of its last event, since packing the users may change their memory
}

// Describe records the spelling and users of the n events just added to e.
func (s *Summary) Describe(e *Entry, n int64, spelling []byte, users []uint64) {
	if n <= 0 || (e.Detail == nil && len(spelling) == 0 && len(users) == 0) {
		return
	}
	s.bytes -= e.Detail.size()
	if e.Detail == nil {
		e.Detail = &Detail{lead: e.earned() - n}
	}
	d := e.Detail
	d.unsent = true
	if bytes.Equal(d.Spelling, spelling) {
		d.lead += n
	} else if d.lead -= n; d.lead < 0 {
		d.Spelling, d.lead = append(d.Spelling[:0], spelling...), -d.lead
	}
	if len(users) > 0 {
		d.Named += n
	}
	for _, user := range users {
		d.Users.Add(user)
	}
	d.bytes = cap(d.Spelling) + d.Users.Bytes()
	s.bytes += d.size()
}

// detailSent forgets an entry's users, which the bucket now has. It keeps the state of the vote on the
// spelling, unless every event has spelled the item as the item itself.
func (s *Summary) detailSent(e *Entry) {
	s.bytes -= e.Detail.size()
	if d := e.Detail; len(d.Spelling) == 0 && d.lead == e.earned() {
		e.Detail = nil
	} else {
		*d = Detail{Spelling: d.Spelling, lead: d.lead, bytes: cap(d.Spelling)}
	}
	s.bytes += e.Detail.size()
}

func (d *Detail) size() int {
	if d == nil {
		return 0
	}
	return 144 + d.bytes
}
