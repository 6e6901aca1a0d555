package testserver

import "testing"

func TestRedisRestartsFromItsSnapshot(t *testing.T) {
	server := StartRedis(t)
	c := server.Client()
	c.Set(t.Context(), "k", "saved", 0)
	c.Save(t.Context())
	c.Set(t.Context(), "k", "lost", 0)
	server.Restart()
	if got, err := c.Get(t.Context(), "k").Result(); got != "saved" {
		t.Fatalf("got %q, %v", got, err)
	}
}
