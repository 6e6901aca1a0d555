package changelog

import (
	"slices"

	"github.com/trendline/trendline/timeline/internal/store"
)

// Subscription wakes its owner at certain kinds of change by one of a set of authors, or
// when its user's relations change. Until then it costs no work at all.
type Subscription struct {
	log   *Log
	user  UserHash
	kinds []Kind
	// Woken receives when Take has something new to say.
	Woken chan struct{}

	// These are guarded by the log's lock.
	authors UserSet
	news    News
	// tweets are those watched, in the order given, and touched those of them that have changed.
	tweets  []int64
	touched map[int64]struct{}
}

// News is what has happened since the last Take.
type News struct {
	// Any is false if nothing has happened.
	Any bool
	// Quiet is a head of the log up to which nothing had happened, or zero if none is known.
	Quiet store.Head
	// Related says that the user's relations may have changed.
	Related bool
}

// subscribers indexes subscriptions by author, and by the tweets that they watch.
type subscribers struct {
	all      map[*Subscription]struct{}
	byAuthor map[UserHash][]*Subscription
	byTweet  map[int64][]*Subscription
}

func newSubscribers() subscribers {
	return subscribers{map[*Subscription]struct{}{}, map[UserHash][]*Subscription{}, map[int64][]*Subscription{}}
}

// Subscribe returns a subscription that watches no author yet. Its first News has Related set, so that its
// owner loads the user's relations and calls Watch.
func (l *Log) Subscribe(user string, kinds ...Kind) *Subscription {
	s := &Subscription{log: l, user: HashUser(user), kinds: kinds, Woken: make(chan struct{}, 1), news: News{Any: true, Related: true}}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.subscribers.all[s] = struct{}{}
	return s
}

// Watch replaces the watched authors, which must include the user. taken is the head that Take last gave. The
// next Take reports whatever those authors, or the user's relations, did after it.
func (s *Subscription) Watch(authors UserSet, taken store.Head) {
	l := s.log
	l.mu.Lock()
	defer l.mu.Unlock()
	s.unwatch()
	s.authors = authors
	for author := range authors.all() {
		l.subscribers.byAuthor[author] = append(l.subscribers.byAuthor[author], s)
	}
	if taken.Epoch != l.head.Epoch || taken.Seq < l.tail.start {
		s.news = News{Any: true, Related: true}
		return
	}
	for e := range l.tail.By(authors, taken.Seq) {
		if s.notice(*e, taken) {
			s.news.Quiet = taken
		}
	}
}

func (s *Subscription) unwatch() {
	for author := range s.authors.all() {
		removeSubscription(s.log.subscribers.byAuthor, author, s)
	}
	s.authors = nil
}

func removeSubscription[K comparable](index map[K][]*Subscription, key K, s *Subscription) {
	others := index[key]
	last := len(others) - 1
	others[slices.Index(others, s)], others[last] = others[last], nil
	if index[key] = others[:last]; last == 0 {
		delete(index, key)
	}
}

// Take returns the log's head, and what has happened up to it.
func (s *Subscription) Take() (store.Head, News) {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	news := s.news
	s.news = News{}
	return s.log.head, news
}

// Related reports whether the next Take will say that the user's relations may have changed.
func (s *Subscription) Related() bool {
	s.log.mu.RLock()
	defer s.log.mu.RUnlock()
	return s.news.Related
}

// Close ends the subscription. It may be called again.
func (s *Subscription) Close() {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	s.unwatch()
	s.keepTweets(0)
	delete(s.log.subscribers.all, s)
}

// notice records a change by one of the watched authors, and reports whether the owner wants it. before is
// the log's head before that change.
func (s *Subscription) notice(e Entry, before store.Head) bool {
	related := e.Hash == s.user && (e.Kind == Related || e.Kind == Erased)
	if !related && !slices.Contains(s.kinds, e.Kind) {
		return false
	}
	if !s.news.Any {
		s.news = News{Any: true, Quiet: before}
	}
	s.news.Related = s.news.Related || related
	s.signal()
	return true
}

func (s *Subscription) signal() {
	select {
	case s.Woken <- struct{}{}:
	default:
	}
}

func (all subscribers) wake(e Entry, before store.Head) {
	for _, s := range all.byAuthor[e.Hash] {
		s.notice(e, before)
	}
	if e.touchesTweet() {
		for _, s := range all.byTweet[e.Tweet] {
			s.touch(e.Tweet)
		}
	}
}

// wakeAll tells every subscription that anything may have changed. It is called when changes were missed.
func (all subscribers) wakeAll() {
	for s := range all.all {
		s.news = News{Any: true, Related: true}
		s.signal()
		for _, id := range s.tweets {
			s.touch(id)
		}
	}
}
