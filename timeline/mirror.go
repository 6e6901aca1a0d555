package timeline

import (
	"slices"
	"sync"
	"time"

	"github.com/trendline/trendline/internal/platform/lru"
	"github.com/trendline/trendline/timeline/internal/changelog"
)

// The most that one instance caches, in bytes.
const (
	tweetBytes  = 48 << 20
	readerBytes = 48 << 20
	authorBytes = 16 << 20
)

// mirror is what an instance remembers of SQL: the tail of the change log, and
// caches that the log keeps right.
//
// A value loaded from SQL is at least as new as the position taken before the
// query. It is kept only after checking it against the changes since then.
type mirror struct {
	tailLength, length int

	mu      sync.Mutex
	head    changelog.Head
	tail    *changelog.Tail
	tweets  *lru.Cache[int64, *entry]
	readers *lru.Cache[string, *reader]
	authors *lru.Cache[string, span] // the newest tweets of those who are pulled
	// rewritten is the last change of that kind. Such changes are rare, so most
	// readers need not be checked for one.
	rewritten int64
}

func newMirror(tailLength, length int) *mirror {
	m := &mirror{tailLength: tailLength, length: length}
	m.forget()
	return m
}

func (m *mirror) forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.head = changelog.Head{}
	m.restart(0)
}

func (m *mirror) restart(seq int64) {
	m.tail, m.rewritten = changelog.NewTail(seq, m.tailLength), 0
	m.tweets = lru.New[int64](tweetBytes, (*entry).weight)
	m.readers = lru.New[string](readerBytes, (*reader).weight)
	m.authors = lru.New[string](authorBytes, span.weight)
}

func (m *mirror) position() changelog.Head {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.head
}

// follows reports whether the tail holds every change after seq, in an epoch.
func (m *mirror) follows(epoch, seq int64) bool { return epoch == m.head.Epoch && m.tail.Covers(seq) }

// apply takes in one commit.
func (m *mirror) apply(head changelog.Head, changes []changelog.Change) {
	m.mu.Lock()
	defer m.mu.Unlock()
	seq := head.Seq - int64(len(changes))
	if seq != m.head.Seq || head.Epoch != m.head.Epoch {
		m.restart(seq)
	}
	m.head = head
	for _, c := range changes {
		seq++
		m.tail.Append(c, head.Clock)
		switch c.Kind {
		case changelog.Removed, changelog.Recounted:
			m.tweets.Remove(c.Tweet)
		case changelog.Related:
			m.readers.Remove(c.User)
		case changelog.Rewritten, changelog.Erased:
			m.rewritten = seq
		}
		m.applyToAuthor(c)
	}
}

func (m *mirror) applyToAuthor(c changelog.Change) {
	recent, cached := m.authors.Peek(c.User)
	switch {
	case !cached:
	case c.Kind == changelog.Posted:
		m.authors.Put(c.User, recent.with(c.Tweet, m.length))
	case c.Kind == changelog.Removed:
		m.authors.Put(c.User, recent.without(c.Tweet))
	case rewrites(c):
		m.authors.Remove(c.User)
	}
}

// rewrites reports whether a change replaces what is known of its user's tweets.
func rewrites(c changelog.Change) bool {
	return c.Kind == changelog.Rewritten || c.Kind == changelog.Erased
}

// news is a Posted change.
type news struct{ seq, tweet int64 }

// postedAfter returns what authors, which must be sorted, have posted after seq,
// in no order. ok is false if the tail does not reach back that far.
func (m *mirror) postedAfter(epoch, seq int64, authors []string) (posted []news, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.follows(epoch, seq) {
		return nil, false
	}
	for n, c := range m.tail.By(authors, seq) {
		if c.Kind == changelog.Posted {
			posted = append(posted, news{n, c.Tweet})
		}
	}
	return posted, true
}

// spanAfter is postedAfter as a span.
func (m *mirror) spanAfter(epoch, seq int64, authors []string) (s span, ok bool) {
	posted, ok := m.postedAfter(epoch, seq, authors)
	for _, p := range posted {
		s.ids = append(s.ids, p.tweet)
	}
	slices.SortFunc(s.ids, newestFirst)
	return s, ok
}

// backlog returns how many changes follow seq, and when the first was made.
func (m *mirror) backlog(seq int64) (int64, time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	clock, ok := m.tail.ClockAfter(seq)
	if !ok {
		return 0, time.Time{}
	}
	return m.head.Seq - seq, time.UnixMilli(clock)
}
