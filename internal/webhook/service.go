package webhook

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/pause"
	"github.com/trendline/trendline/timeline"
	"github.com/trendline/trendline/trending"
)

// These say how often the webhooks are read: while messages wait, and otherwise.
const (
	busyInterval = 250 * time.Millisecond
	idleInterval = 2 * time.Second
)

// Options are the parts that a Service works with. All are needed.
type Options struct {
	// Timelines must have the queue's Enqueue as its Outbox.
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
	queue  *Queue
	opts   Options
	client *http.Client
	// instance is random, and names this service in its leases.
	instance string
	// failing holds the kinds of work whose last attempt failed.
	failing sync.Map
}

// New returns a service, which sends nothing until it runs.
func New(queue *Queue, opts Options) *Service {
	return &Service{queue: queue, opts: opts, client: newClient(requestTimeout), instance: rand.Text()}
}

// Run follows the webhooks' settings until life ends. With work, it also delivers messages and looks
// for bursts. Without, it only has this instance note which scopes it counts into.
func (s *Service) Run(life context.Context, work bool) {
	defer s.client.CloseIdleConnections()
	w := workers{service: s, scanners: map[scanKey]context.CancelFunc{}}
	defer w.running.Wait()
	for stirred := false; pause.For(life, busyInterval); {
		hooks, err := s.queue.all(life)
		if s.report(life, "reading the webhooks", err); err != nil {
			continue
		}
		var watched []string
		busy := stirred // What stirred the queue may not have been committed yet.
		for _, h := range hooks {
			if busy = busy || (h.backlog > 0 && h.pausedBy == ""); h.wants(trendRising) {
				watched = append(watched, h.rising.Category)
			}
		}
		if s.opts.Buckets.Watch(watched); work {
			w.startSenders(life, hooks)
			w.setScanners(life, hooks)
		}
		if stirred = false; !busy || !work {
			select {
			case <-s.queue.stirred:
				stirred = true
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
}

// startSenders gives a goroutine to each webhook that has work and none yet.
func (w *workers) startSenders(life context.Context, hooks []*hook) {
	s := w.service
	for _, h := range hooks {
		if now := s.opts.Now(); !h.ready(now) && !h.overdue(now) {
			continue
		}
		if _, busy := w.sending.LoadOrStore(h.name, true); !busy {
			w.running.Go(func() {
				defer w.sending.Delete(h.name)
				s.report(life, "delivering for the webhook "+h.name, s.drain(life, h))
			})
		}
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

// report logs the first of a run of failures at some work. A webhook that has just been deleted is none.
func (s *Service) report(life context.Context, work string, err error) {
	if err == nil || life.Err() != nil || errors.Is(err, fault.NotFound) {
		s.failing.Delete(work)
	} else if _, again := s.failing.LoadOrStore(work, true); !again {
		s.opts.Logger.Warn(work+" failed, and will be retried", "error", err)
	}
}
