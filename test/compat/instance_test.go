package compat

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/server"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/test/internal/rig"
)

// instance is a *rig.Instance or a *local.
type instance interface {
	Do(rig.Request) rig.Reply
	Sync(context.Context) error
}

const (
	localKey           = "a-made-up-key-for-the-tests-of-fixtures"
	celebrityThreshold = 7
)

// local is an instance in this process. Unlike one of the rig, it can have any role, and shows its parts.
type local struct {
	*server.Server
	t *testing.T
}

// startLocal starts an instance on a site's storage, Redis and clock.
func startLocal(t *testing.T, site *rig.Site, role string) *local {
	logger := slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelError}))
	return &local{t: t, Server: servertest.StartWith(t, func(c *config.Settings) {
		c.Storage, c.RedisURL, c.APIKeys = site.Storage, site.RedisURL, []string{localKey}
		c.Role, c.CelebrityThreshold = role, celebrityThreshold
	}, server.Options{Now: site.Now, Logger: logger})}
}

func (l *local) Do(r rig.Request) rig.Reply {
	request, err := http.NewRequestWithContext(l.t.Context(), r.Method, l.URL+r.Path, strings.NewReader(r.Body))
	testserver.Must(l.t, err)
	request.Header.Set("Authorization", "Bearer "+localKey)
	if r.Key != "" {
		request.Header.Set("Idempotency-Key", r.Key)
	}
	response, err := http.DefaultClient.Do(request)
	testserver.Must(l.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	testserver.Must(l.t, err)
	return rig.Reply{Status: response.StatusCode, Header: response.Header, Body: body}
}

// settle returns once an instance has done all the work that its database holds.
func settle(t *testing.T, i instance) {
	t.Helper()
	testserver.Eventually(t, func() error { return i.Sync(t.Context()) })
}
