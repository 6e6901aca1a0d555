package webhook

import (
	"context"
	"sync"
)

// workers owns the goroutines of the webhooks.
type workers struct {
	service  *Service
	running  sync.WaitGroup
	sending  sync.Map // the set of webhooks that have a sender
	scanners map[scanKey]context.CancelFunc
	// stopOutbox is nil unless the outbox runs.
	stopOutbox context.CancelFunc
}

// startSenders starts a goroutine for each webhook that has work and no goroutine yet. The work is to delete
// what has expired and, with send, to deliver the messages that are due.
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
				s.logFailure(life, "dropping old messages of the webhook "+h.name, s.queue.expire(life, h.name, now))
			}
			if due {
				s.logFailure(life, "delivering for the webhook "+h.name, s.drain(life, h.name))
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
