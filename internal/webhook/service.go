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

// Run follows the webhooks' settings until life ends. It has this instance note which scopes it counts
// into, and deletes what has expired. With work, it also queues and delivers messages, and looks for bursts.
func (s *Service) Run(life context.Context, work bool) {
	life = fair.WithCaller(life, lane)
	defer s.client.CloseIdleConnections()
	w := workers{service: s, scanners: map[scanKey]context.CancelFunc{}}
	defer w.running.Wait()
	for woken := false; pause.For(life, busyInterval); {
		hooks, err := s.queue.all(life)
		if s.report(life, "reading the webhooks", err); err != nil {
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

// workers owns the goroutines of the webhooks.
type workers struct {
	service  *Service
	running  sync.WaitGroup
	sending  sync.Map // the set of webhooks that have a sender
	scanners map[scanKey]context.CancelFunc
	// stopOutbox is nil unless the outbox runs.
	stopOutbox context.CancelFunc
}

// startSenders gives a goroutine to each webhook that has none, if something of it has expired or, with send, is due.
func (w *workers) startSenders(life context.Context, hooks []*hook, send bool) {
	s, now := w.service, w.service.opts.Now()
	for _, h := range hooks {
		expired, due := h.hasExpired(now), send && h.ready(now)
		if !expired && !due {
			continue
		}
		if _, busy := w.sending.LoadOrStore(h.name, true); busy {
			continue
		}
		w.running.Go(func() {
			defer w.sending.Delete(h.name)
			if expired {
				s.report(life, "dropping old messages of the webhook "+h.name, s.queue.expire(life, h.name, now))
			}
			if due {
				s.report(life, "delivering for the webhook "+h.name, s.drain(life, h.name))
			}
		})
	}
}

// setOutbox starts or stops the consumer of the timelines' changes.
func (w *workers) setOutbox(life context.Context, wanted bool) {
	if wanted && w.stopOutbox == nil {
		ctx, stop := context.WithCancel(life)
		w.stopOutbox = stop
		w.running.Go(func() { w.service.outbox.Run(ctx) })
	} else if !wanted && w.stopOutbox != nil {
		w.stopOutbox()
		w.stopOutbox = nil
	}
}

// setScanners starts and stops scanners, so that each webhook that announces bursts has one with its settings.
func (w *workers) setScanners(life context.Context, hooks []*hook) {
	wanted := map[scanKey]bool{}
	for _, h := range hooks {
		key := h.scanKey()
		if wanted[key] = h.wants(trendRising); wanted[key] && w.scanners[key] == nil {
			ctx, stop := context.WithCancel(life)
			w.scanners[key] = stop
			w.running.Go(func() { newScanner(w.service, key).run(ctx) })
		}
	}
	for key, stop := range w.scanners {
		if !wanted[key] {
			stop()
			delete(w.scanners, key)
		}
	}
}

// report logs the first of a run of failures at some work. Finding that the webhook has just been deleted is no failure.
func (s *Service) report(life context.Context, work string, err error) {
	if err == nil || life.Err() != nil || errors.Is(err, fault.NotFound) {
		s.failing.Delete(work)
	} else if _, again := s.failing.LoadOrStore(work, true); !again {
		s.opts.Logger.Warn(work+" failed, and will be retried", "error", err)
	}
}
