package rig

import (
	"context"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/trendline/trendline/internal/testserver"
)

const (
	clients        = 4
	usersPerClient = 3
	// pause is between a client's requests, and between the tries of one.
	pause = 15 * time.Millisecond
)

// Traffic is the clients of a site, and the model of what they were told.
type Traffic struct {
	// Rand is seeded, and is for the test's own choices.
	Rand *rand.Rand

	site     *Site
	model    model
	users    []string
	hosts    []string
	clients  []*client
	listener *listener

	stop    context.CancelFunc
	running sync.WaitGroup
	retries atomic.Int64
}

// NewTraffic readies the clients, seeded by the test's name and by
// TRENDLINE_TEST_SEED. An instance must be serving.
func (s *Site) NewTraffic() *Traffic {
	s.t.Helper()
	seed := uint64(crc32.ChecksumIEEE([]byte(s.t.Name() + os.Getenv("TRENDLINE_TEST_SEED"))))
	tr := &Traffic{Rand: rand.New(rand.NewPCG(seed, clients)), site: s, model: model{ledger: newLedger()}, stop: func() {}}
	s.t.Cleanup(tr.running.Wait) // The test's context has ended by then.
	for n := range clients {
		c := &client{Traffic: tr, name: "c" + strconv.Itoa(n), host: "host" + strconv.Itoa(n), rand: rand.New(rand.NewPCG(seed, uint64(n)))}
		for u := range usersPerClient {
			c.own = append(c.own, fmt.Sprintf("user%d", n*usersPerClient+u))
		}
		tr.clients, tr.users, tr.hosts = append(tr.clients, c), append(tr.users, c.own...), append(tr.hosts, c.host)
	}
	founded, _ := tr.clients[0].sendWithRetries(Request{Method: http.MethodPut, Path: "/v1/groups/" + groupName, Body: `{"owner": "` + listenerName + `"}`})
	testserver.Must(s.t, founded.Decode(new(any)))
	for _, target := range tr.users {
		testserver.Must(s.t, tr.clients[0].setRelation(relation{listenerName, "following", target}, true))
		for _, user := range tr.users {
			if user != target && tr.Rand.IntN(2) == 0 {
				testserver.Must(s.t, tr.clients[0].setRelation(relation{user, "following", target}, true))
			}
		}
	}
	tr.listener = listen(s)
	return tr
}

// Start sets the clients going, until Stop.
func (tr *Traffic) Start() {
	t := tr.site.t
	ctx, stop := context.WithCancel(t.Context())
	tr.stop = stop
	for _, c := range tr.clients {
		c.stopped.Store(false)
		tr.running.Go(func() {
			defer c.stopped.Store(true)
			for pace(ctx) {
				if err := c.act(); err != nil {
					if t.Context().Err() == nil {
						t.Errorf("client %s: %v", c.name, err)
					}
					return
				}
				c.done.Add(1)
			}
		})
	}
}

// Advance waits until every client has finished n more actions.
func (tr *Traffic) Advance(n int) {
	tr.site.t.Helper()
	var from [clients]int64
	for i, c := range tr.clients {
		from[i] = c.done.Load()
	}
	for i, c := range tr.clients {
		for step := range int64(n) { // One wait a step, so that only a standstill runs out of time.
			c.await(func() bool { return c.done.Load() > from[i]+step })
		}
	}
}

// Stop returns once each client's last write is acknowledged.
func (tr *Traffic) Stop() {
	tr.site.t.Helper()
	tr.stop()
	for _, c := range tr.clients {
		c.await(c.stopped.Load)
	}
}

// Run is Start, Advance and Stop.
func (tr *Traffic) Run(n int) {
	tr.site.t.Helper()
	tr.Start()
	tr.Advance(n)
	tr.Stop()
}

// Retries returns how many tries of a write got a 503 or no reply.
func (tr *Traffic) Retries() int64 { return tr.retries.Load() }

// AwaitRetry waits until Retries is above since.
func (tr *Traffic) AwaitRetry(since int64) {
	tr.site.t.Helper()
	tr.Until(func() error { return Want(tr.Retries() > since, "no write has failed") })
}

// Until is testserver.Eventually, but gives up once a client has found an error.
func (tr *Traffic) Until(check func() error) {
	t := tr.site.t
	t.Helper()
	testserver.Eventually(t, func() error {
		if t.Failed() {
			t.FailNow()
		}
		return check()
	})
}

// Checkpoint notes what has been acknowledged so far, for a backup. The function
// that it returns forgets all that came later. Traffic must be stopped for both.
func (tr *Traffic) Checkpoint() (rewind func()) {
	saved := tr.model.clone()
	var pasts [clients]past
	for i, c := range tr.clients {
		pasts[i] = c.clone()
	}
	return func() {
		tr.model.ledger = saved.clone()
		for i, c := range tr.clients {
			c.past = pasts[i].clone()
		}
	}
}

// pace spaces one request from the next, and reports whether to send it.
func pace(ctx context.Context) bool {
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
	return ctx.Err() == nil
}
