package main

import (
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/trending"
)

func TestDemoStopsAfterItsDuration(t *testing.T) {
	srv := servertest.Start(t, nil, nil)
	var out strings.Builder
	args := []string{"demo", "--url", srv.URL, "--history", "4m", "--duration", "1s"}
	if status := run(t.Context(), args, &console{out: &out, err: &out}); status != 0 {
		t.Fatalf("exit status %d: %s", status, &out)
	}
	if err := srv.Sync(t.Context()); err != nil {
		t.Fatal(err)
	}
	top, err := srv.Engine.Top(t.Context(), trending.Query{})
	if err != nil || len(top.Items) == 0 || !strings.Contains(out.String(), top.Items[0].Item+" is bursting") {
		t.Errorf("the trends are %+v (error: %v) after: %s", top, err, &out)
	}
}

func TestDemoRefusesTooMuchHistory(t *testing.T) {
	var out strings.Builder
	// The URL is one that no request can be sent to, should the check be lost.
	status := run(t.Context(), []string{"demo", "--history", "30d", "--url", "none://"}, &console{out: &out, err: &out})
	if status != exitUsage || !strings.Contains(out.String(), "--history is at most 7d") {
		t.Errorf("exit status %d: %s", status, &out)
	}
}
