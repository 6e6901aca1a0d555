package server_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/counting/exact"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline"
	"github.com/trendline/trendline/trending"
)

func TestLinksAreArchivedAndPhrasesAreNot(t *testing.T) {
	t.Parallel()
	ctx, clock := t.Context(), testserver.NewClock(time.Date(2026, 3, 19, 12, 0, 0, 0, time.UTC))
	s := servertest.Start(t, nil, clock)
	_, _, err := s.Timelines.Publish(ctx, timeline.Draft{UserID: "ada", Text: "quartz example.com"})
	testserver.Must(t, errors.Join(err, s.Sync(ctx)))

	// The tweet is at the start of its hour, so no phrase of that hour lives longer.
	keys, err := s.Redis.Client.Keys(ctx, "*{tweet:phrase}:[mh]:*").Result()
	if testserver.Must(t, err); len(keys) == 0 {
		t.Fatal("Redis has no phrases")
	}
	for _, key := range keys {
		if life := s.Redis.Client.TTL(ctx, key).Val(); life <= 0 || life >= 8*24*time.Hour {
			t.Errorf("%s lives for %v", key, life)
		}
	}

	testserver.Eventually(t, func() error {
		clock.Advance(10 * time.Second)
		testserver.Must(t, errors.Join(s.Sync(ctx), s.Archive.Pass(ctx)))
		if stats, err := s.Archive.Stats(ctx); err != nil || stats.LogRecords > 0 {
			return errors.Join(err, fmt.Errorf("%d records are left", stats.LogRecords))
		}
		return nil
	})
	var archived []string
	_, err = s.Archive.Scan(ctx, "", math.MinInt64, math.MaxInt64, func(c *record.Count) error {
		archived = append(archived, c.Series+" "+string(c.Item))
		return nil
	})
	if testserver.Must(t, err); !slices.Equal(archived, []string{"tweet:link https://example.com/"}) {
		t.Errorf("the archive has %q", archived)
	}
	q := trending.Query{Category: "tweet:link", Window: 24 * time.Hour}
	if files, err := s.Exact.Files(ctx, q); err != nil || len(files) != 1 || !strings.Contains(files[0], "/category=tweet%3Alink/") {
		t.Errorf("its files are %q, %v", files, err)
	}
	if top, err := s.Exact.Top(ctx, q); exact.Available && (err != nil || len(top.Items) != 1) {
		t.Errorf("the exact list is %+v, %v", top, err)
	}
}
