package ingest

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/trendline/trendline/internal/platform/pause"
)

const (
	// settingsPoll is how often an instance asks whether the categories have changed.
	settingsPoll    = 500 * time.Millisecond
	settingsTimeout = 5 * time.Second
)

// settingsCache keeps an instance's settings up to date, by polling the registry.
type settingsCache struct {
	registry Registry
	current  atomic.Pointer[settings]
	failing  atomic.Bool

	life    context.Context
	stop    context.CancelFunc
	stopped chan struct{}

	turn  chan struct{} // held by the caller that is loading
	loads atomic.Int64  // how many have begun
	err   error         // of the last load; turn guards it
}

func startSettingsCache(registry Registry) *settingsCache {
	c := &settingsCache{registry: registry, stopped: make(chan struct{}), turn: make(chan struct{}, 1)}
	c.life, c.stop = context.WithCancel(context.Background())
	c.current.Store(newSettings(nil))
	go func() {
		defer close(c.stopped)
		for polling := true; polling; polling = pause.For(c.life, settingsPoll) {
			_ = c.refresh(c.life) // The fold reports a store that is down.
		}
	}()
	return c
}

func (c *settingsCache) close() {
	c.stop()
	<-c.stopped
}

// refresh returns once the settings have every change that was made before the call. Callers that wait
// at the same time share one load.
func (c *settingsCache) refresh(ctx context.Context) error {
	begun := c.loads.Load()
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return Unreachable(ctx.Err())
	}
	if c.loads.Load() == begun {
		c.loads.Add(1)
		c.err = c.load()
		c.failing.Store(c.err != nil)
	}
	return c.err
}

func (c *settingsCache) load() error {
	ctx, cancel := context.WithTimeout(c.life, settingsTimeout)
	defer cancel()
	known := c.current.Load().stored
	stored, err := c.registry.Settings(ctx, known)
	if err == nil && stored != known {
		c.current.Store(newSettings(stored))
	}
	return err
}

// find returns a category, or nil if there is none. It asks the registry again if the settings lack the
// category or the scope's combination of fields, since another instance may have just declared it.
// While the registry is down, the last settings are used.
func (c *settingsCache) find(ctx context.Context, name, scope string) (*category, error) {
	s := c.current.Load()
	if found := s.byName[name]; found != nil && (scope == "" || found.Declares(scope)) {
		return found, nil
	}
	if s.stored == nil || !c.failing.Load() {
		err := c.refresh(ctx)
		if s = c.current.Load(); s.stored == nil {
			return nil, err
		}
	}
	return s.byName[name], nil
}
