package sketch

import (
	"bytes"

	"github.com/trendline/trendline/internal/counting/hll"
)

// Detail is what is known of a tracked item beside its count.
type Detail struct {
	// Spelling is the one that most events used, if any has a majority. It is
	// empty when that is the item itself.
	Spelling []byte
	Users    hll.Set
	// Named is how many of the earned events had a user, and NamedUnsent how many of the unsent.
	Named, NamedUnsent int64
	lead               int64 // Spelling's lead in a Boyer-Moore vote
	unsent             bool
}

// Describe records the spelling and users of the n events just added to e.
func (s *Summary) Describe(e *Entry, n int64, spelling []byte, users []uint64) {
	if n <= 0 || (e.Detail == nil && len(spelling) == 0 && len(users) == 0) {
		return
	}
	s.bytes -= e.Detail.size()
	if e.Detail == nil {
		e.Detail = &Detail{lead: e.Earned() - n}
	}
	d := e.Detail
	d.unsent = true
	if bytes.Equal(d.Spelling, spelling) {
		d.lead += n
	} else if d.lead -= n; d.lead < 0 {
		d.Spelling, d.lead = append(d.Spelling[:0], spelling...), -d.lead
	}
	if len(users) > 0 {
		d.Named, d.NamedUnsent = d.Named+n, d.NamedUnsent+n
	}
	for _, user := range users {
		d.Users.Add(user)
	}
	s.bytes += d.size()
}

func (d *Detail) size() int {
	if d == nil {
		return 0
	}
	return 96 + cap(d.Spelling) + d.Users.Size()*8/5
}
