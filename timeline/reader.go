package timeline

import (
	"context"
	"hash/maphash"
	"slices"
	"sync/atomic"

	"github.com/trendline/trendline/timeline/internal/changelog"
)

// reader says whose tweets make up a user's home timeline. Its lists are sorted.
type reader struct {
	user string
	// authors are the user and those followed, without the hidden. Each is in
	// either pushed or pulled as well.
	authors, pushed, pulled []string
	// hidden are those muted, blocked or blocking.
	hidden []string
	// hashes are those of authors: every tweet of a page is looked up there.
	hashes []uint64
	// since is the last change that a cached timeline must have been built after.
	since int64
	bytes int

	checked  int64 // the change up to which all this is known to hold; under the mirror's lock
	recalled atomic.Pointer[recollection]
}

func (r *reader) weight() int { return r.bytes }

var userSeed = maphash.MakeSeed()

func hashUser(user string) uint64 { return maphash.String(userSeed, user) }

func contains(sorted []string, user string) bool {
	_, found := slices.BinarySearch(sorted, user)
	return found
}

// shows reports whether a tweet belongs in the reader's home timeline.
func (r *reader) shows(it item) bool {
	_, followed := slices.BinarySearch(r.hashes, it.author)
	return followed && (it.of == nil || !contains(r.hidden, it.of.tweet.UserID))
}

// reader returns a user's reader, at least as new as the mirror is now.
func (s *Service) reader(ctx context.Context, user string) (*reader, error) {
	r, at := s.mirror.findReader(user)
	if r != nil {
		return r, nil
	}
	r, err := s.read.loadReader(ctx, user)
	if err != nil {
		return nil, err
	}
	// Those who loaded it at the same time end up with one, and so share a rebuild.
	if first, _ := s.mirror.findReader(user); first != nil {
		return first, nil
	}
	s.mirror.keepReader(at, r)
	return r, nil
}

// loadReader is one statement, and so sees one moment. Each row is a user, the
// kind of relation, and for authors a number: the last import of their tweets,
// or -1 if they are pulled. The first row is for the user, with the kind 0.
func (st store) loadReader(ctx context.Context, user string) (*reader, error) {
	const standing = `CASE WHEN u.pulled_seq <> 0 THEN -1 ELSE u.imported_seq END`
	r := &reader{user: user, bytes: 400 + 8*maxRecalled}
	standings := map[string]int64{user: 0}
	var other string
	var k kind
	var n, related int64
	err := st.each(ctx, query(`SELECT u.id, 0, `+standing+`, u.related_seq FROM tl_users u WHERE u.id = $1
		UNION ALL SELECT r.target_id, r.kind, coalesce((SELECT `+standing+` FROM tl_users u WHERE u.id = r.target_id), 0), 0
			FROM tl_relations r WHERE r.user_id = $1
		UNION ALL SELECT r.user_id, r.kind, 0, 0 FROM tl_relations r WHERE r.target_id = $1 AND r.kind = 3`, user),
		func() {
			r.since, r.bytes = max(r.since, related), r.bytes+56+len(other)
			if k > follows {
				r.hidden = append(r.hidden, other)
			} else {
				standings[other] = n
			}
		}, &other, &k, &n, &related)
	r.hidden = distinct(r.hidden)
	for author := range standings {
		if !contains(r.hidden, author) {
			r.authors, r.hashes = append(r.authors, author), append(r.hashes, hashUser(author))
		}
	}
	slices.Sort(r.authors)
	slices.Sort(r.hashes)
	for _, author := range r.authors {
		if n := standings[author]; n < 0 {
			r.pulled = append(r.pulled, author)
		} else {
			r.pushed, r.since = append(r.pushed, author), max(r.since, n)
		}
	}
	return r, err
}

func (m *mirror) findReader(user string) (*reader, changelog.Head) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r, found := m.readers.Get(user)
	if !found || m.authorRewritten(r) {
		return nil, m.head
	}
	r.checked = m.head.Seq
	return r, m.head
}

func (m *mirror) authorRewritten(r *reader) bool {
	if m.rewritten <= r.checked {
		return false
	}
	for _, c := range m.tail.By(r.authors, r.checked) {
		if rewrites(c) {
			return true
		}
	}
	return !m.tail.Covers(r.checked)
}

func (m *mirror) keepReader(at changelog.Head, r *reader) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.follows(at.Epoch, at.Seq) {
		return
	}
	for _, c := range m.tail.By([]string{r.user}, at.Seq) {
		if c.Kind == changelog.Related {
			return
		}
	}
	r.checked = at.Seq
	m.readers.Put(r.user, r)
}
