package fold

import (
	"maps"
	"sync"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
)

// seenMarks holds the furthest marks that each bucket is known to have had.
// Compare a bucket only with marks that were taken from here before it was read.
type seenMarks struct {
	mu    sync.Mutex
	marks map[bucket.ID]record.Positions // a value is replaced, never changed
}

func (s *seenMarks) join(id bucket.ID, marks record.Positions) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.marks == nil {
		s.marks = map[bucket.ID]record.Positions{}
	}
	if known, ok := s.marks[id]; !ok || !known.Covers(marks) {
		s.marks[id] = known.Join(marks)
	}
}

func (s *seenMarks) of(ids []bucket.ID) []record.Positions {
	s.mu.Lock()
	defer s.mu.Unlock()
	marks := make([]record.Positions, len(ids))
	for i, id := range ids {
		marks[i] = s.marks[id]
	}
	return marks
}

// live forgets the buckets that have expired, and returns the rest by category.
func (s *seenMarks) live(now time.Time) map[string][]bucket.ID {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.marks, func(id bucket.ID, _ record.Positions) bool { return id.Life(now) <= 0 })
	ids := map[string][]bucket.ID{}
	for id := range s.marks {
		ids[id.Category] = append(ids[id.Category], id)
	}
	return ids
}

// forget keeps the buckets' names but not their marks.
func (s *seenMarks) forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id := range s.marks {
		s.marks[id] = nil
	}
}
