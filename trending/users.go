package trending

import (
	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/hll"
	"github.com/trendline/trendline/internal/counting/sketch"
)

// userStats is what the notes of some buckets record about one item: how many distinct
// users it had, by a HyperLogLog, and its most common spelling.
type userStats struct {
	users    int64 // distinct, among the covered events and the samples
	covered  int64 // events whose users were all kept
	missing  int64 // about how many more had users
	spelling string
}

// userStats merges an item's notes from some buckets.
func (r *bucketReader) userStats(buckets []*bucket.Bucket, item string) userStats {
	var c userStats
	var users hll.Set
	var spelling []byte
	var lead int64 // of spelling, in a Boyer-Moore vote
	hash := sketch.Hash([]byte(item))
	for _, b := range buckets {
		note, found := b.Notes.Find(hash)
		if !found {
			c.missing += b.Notes.Omitted(r.engine.opts.Capacity)
			continue
		}
		users.Merge(note.Users)
		c.covered, c.missing = c.covered+note.Covered, c.missing+note.Named-note.Covered
		if string(note.Spelling) == string(spelling) {
			lead += note.Weight
		} else if lead -= note.Weight; lead < 0 {
			spelling, lead = note.Spelling, -lead
		}
	}
	if c.users, c.spelling = users.Count(), item; len(spelling) > 0 {
		c.spelling = string(spelling)
	}
	return c
}

// estimateUsers estimates how many distinct users produced count events. An event that
// names no user counts as one user. Events whose users were not kept are assumed to
// have as many users per event as those whose users were kept.
func (c userStats) estimateUsers(count int64) float64 {
	anonymous := max(0, count-c.covered-c.missing)
	switch {
	case c.users == 0 || (c.covered == 0 && c.users >= bucket.SampleSize):
		return float64(count)
	case c.users < bucket.SampleSize: // No sample was cut short, so these are all.
		return float64(min(c.users+anonymous, count))
	}
	return min(float64(count), float64(c.users)*(1+float64(c.missing)/float64(c.covered))+float64(anonymous))
}
