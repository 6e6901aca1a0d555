package webhook

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/platform/fair"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/pause"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/webhook/outbox"
	"github.com/trendline/trendline/timeline"
	"github.com/trendline/trendline/trending"
)

// These say how often the webhooks are read: while messages wait, and otherwise.
const (
	busyInterval = 250 * time.Millisecond
	idleInterval = 2 * time.Second
)

// lane is the webhooks' lane in the engine's queues. No caller's id starts with a NUL.
const lane = "\x00webhooks"

// Options are the parts that a Service works with. All are needed.
type Options struct {
	Timelines *timeline.Service
	Engine    *trending.Engine
	// Buckets is the store that this instance counts into.
	Buckets *bucket.Store
	// Now times leases, retries and bursts. The pace of background work is that of package time.
	Now    func() time.Time
	Logger *slog.Logger
}

// Service manages webhooks, and delivers their messages. It is safe for concurrent use.
type Service struct {
	queue  *queue
	outbox outbox.Source
	opts   Options
	client *http.Client
	// instance is random, and names this service in its leases.
	instance string
	// failing holds the kinds of work whose last attempt failed.
	failing sync.Map
}

// New returns a service, which sends nothing until it runs.
func New(db *sqldb.DB, opts Options) *Service {
	q := &queue{db: db, woken: make(chan struct{}, 1)}
	return &Service{queue: q, outbox: timeline.OpenOutbox(opts.Timelines, q.enqueue), opts: opts, client: newClient(requestTimeout), instance: rand.Text()}
}

// Run polls the webhooks' settings until life ends. On every instance, it has the flushes of watched
// categories noted in Redis, and deletes expired messages and bursts. With work, it also queues and delivers
// messages, and looks for bursts.
func (s *Service) Run(life context.Context, work bool) {
	life = fair.WithCaller(life, lane)
	defer s.client.CloseIdleConnections()
	w := workers{service: s, scanners: map[scanKey]context.CancelFunc{}}
	defer w.running.Wait()
	for woken := false; pause.For(life, busyInterval); {
		hooks, err := s.queue.all(life)
		if s.logFailure(life, "reading the webhooks", err); err != nil {
			continue
		}
		var watched []string
		busy := woken // The transaction that woke this loop may not have committed yet.
		for _, h := range hooks {
			if busy = busy || (h.backlog > 0 && h.pausedBy == ""); h.wants(trendRising) {
				watched = append(watched, h.rising.Category)
			}
		}
		s.opts.Buckets.Watch(watched)
		if w.startSenders(life, hooks, work); work {
			w.setOutbox(life, slices.ContainsFunc(hooks, (*hook).wantsChanges))
			w.setScanners(life, hooks)
		}
		if woken = false; !busy || !work {
			select {
			case <-s.queue.woken:
				woken = true
			case <-time.After(idleInterval - busyInterval):
			case <-life.Done():
			}
		}
	}
}

// logFailure logs that some work has failed, unless its previous attempt failed too. It ignores a shutdown, and
// the error for a webhook that has just been deleted.
func (s *Service) logFailure(life context.Context, work string, err error) {
	if err == nil || life.Err() != nil || errors.Is(err, fault.NotFound) {
		s.failing.Delete(work)
	} else if _, again := s.failing.LoadOrStore(work, true); !again {
		s.opts.Logger.Warn(work+" failed, and will be retried", "error", err)
	}
}
