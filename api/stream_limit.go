package api

import (
	"fmt"
	"net/http"
	"sync"

	"github.com/trendline/trendline/internal/platform/fault"
)

const maxStreamsForUser = 16

// streamCount counts open streams, in all and for each user with a token.
type streamCount struct {
	mu     sync.Mutex
	all    int
	byUser map[string]int
}

func (s *streamCount) open(c *call, most int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.all >= most {
		return fault.Unavailable.New("this instance has its limit of %d streams open", most)
	}
	if c.caller.User != "" && s.byUser[c.caller.User] >= maxStreamsForUser {
		c.Header("Retry-After", "5")
		return &problem{Status: http.StatusTooManyRequests, Code: "rate_limited",
			Detail: fmt.Sprintf("this user has the limit of %d streams open", maxStreamsForUser)}
	}
	s.all++
	s.byUser[c.caller.User]++
	return nil
}

func (s *streamCount) close(user string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.all--
	if s.byUser[user]--; s.byUser[user] == 0 {
		delete(s.byUser, user)
	}
}

func (s *streamCount) total() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.all
}
