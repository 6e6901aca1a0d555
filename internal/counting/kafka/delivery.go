package kafka

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

var errNoAnswer = errors.New("no answer from the brokers")

// delivery follows some records until Kafka has them all, refuses one, or falls silent.
type delivery struct {
	client   *kgo.Client
	ctx      context.Context
	finish   context.CancelCauseFunc
	watchdog *time.Timer
	pending  atomic.Int64
	done     chan struct{}
	answered func(*kgo.Record, error)
}

func (s *Stream) newDelivery(ctx context.Context) *delivery {
	d := &delivery{client: s.client, done: make(chan struct{})}
	// Cancelling a record fails all that share its partition's buffer, so a caller who hangs up must not.
	d.ctx, d.finish = context.WithCancelCause(context.WithoutCancel(ctx))
	d.watchdog = time.AfterFunc(s.cfg.brokerTimeout, func() { d.finish(errNoAnswer) })
	d.pending.Store(1) // for the sender, until it waits
	acknowledged := 0  // the client answers one record at a time
	d.answered = func(_ *kgo.Record, err error) {
		if err != nil {
			d.finish(err)
			return
		}
		if acknowledged++; acknowledged%256 == 0 {
			d.watchdog.Reset(s.cfg.brokerTimeout)
		}
		d.release()
	}
	return d
}

func (d *delivery) send(r *kgo.Record) error {
	d.pending.Add(1) // only an acknowledgement takes it back
	if err := d.ctx.Err(); err != nil {
		return err
	}
	d.client.Produce(d.ctx, r, d.answered)
	return nil
}

func (d *delivery) release() {
	if d.pending.Add(-1) == 0 {
		close(d.done)
	}
}

func (d *delivery) wait() error {
	defer d.finish(nil)
	defer d.watchdog.Stop()
	d.release()
	select {
	case <-d.done:
		return nil
	case <-d.ctx.Done():
		return context.Cause(d.ctx)
	}
}
