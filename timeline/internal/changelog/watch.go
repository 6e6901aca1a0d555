package changelog

import (
	"maps"
	"slices"
)

// WatchTweets makes the subscription wake when any of some tweets is edited, is deleted or gets new counts,
// in a change that follows after. Of all the tweets given so far, only the last limit stay watched.
func (s *Subscription) WatchTweets(ids []int64, after int64, limit int) {
	l := s.log
	l.mu.Lock()
	defer l.mu.Unlock()
	added := make(map[int64]bool, len(ids))
	for _, id := range ids {
		added[id], l.subscribers.byTweet[id] = true, append(l.subscribers.byTweet[id], s)
	}
	s.tweets = append(s.tweets, ids...)
	s.keepTweets(limit)
	for _, e := range l.tail.After(after) {
		if e.touchesTweet() && added[e.Tweet] {
			s.touch(e.Tweet)
		}
	}
}

func (s *Subscription) keepTweets(n int) {
	excess := max(len(s.tweets)-n, 0)
	for _, id := range s.tweets[:excess] {
		removeSubscription(s.log.subscribers.byTweet, id, s)
	}
	s.tweets = slices.Delete(s.tweets, 0, excess)
}

// Touched reports whether TakeTouched has anything to give.
func (s *Subscription) Touched() bool {
	s.log.mu.RLock()
	defer s.log.mu.RUnlock()
	return len(s.touched) > 0
}

// TakeTouched returns the watched tweets that have changed since the last call, oldest first.
func (s *Subscription) TakeTouched() []int64 {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	ids := slices.Sorted(maps.Keys(s.touched))
	s.touched = nil
	return ids
}

// Untouch forgets that a tweet has changed.
func (s *Subscription) Untouch(id int64) {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	if delete(s.touched, id); len(s.touched) == 0 {
		s.touched = nil
	}
}

func (e *Entry) touchesTweet() bool { return e.Kind == Altered || e.Kind == Liked || e.Kind == Removed }

// touch records that a watched tweet has changed. It wakes the owner only for the first such change, since
// likes may arrive without pause.
func (s *Subscription) touch(id int64) {
	if s.touched == nil {
		s.touched = map[int64]struct{}{}
		s.signal()
	}
	s.touched[id] = struct{}{}
}
