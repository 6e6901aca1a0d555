package homecache

import (
	"reflect"
	"testing"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline/internal/span"
)

func TestPlainCommandsReadWhatTheScriptDoes(t *testing.T) {
	t.Parallel()
	cache := New(testserver.StartRedis(t).Client(), "tl", 800)
	for user, stored := range map[string]span.Span{"empty": {}, "whole": {IDs: []int64{50, 40, 30}}, "cut": {IDs: []int64{50, 40, 30}, Floor: 20}} {
		cache.Store(t.Context(), user, &Timeline{Span: stored, Epoch: 7, Built: 3})
		for n := 1; n <= 6; n++ {
			plain, script := &Page{User: user, Before: span.Top, N: n}, &Page{User: user, Before: span.Top - 1, N: n}
			cache.Read(t.Context(), []*Page{plain, script})
			if plain.Epoch != 7 || len(plain.IDs) != min(n, len(stored.IDs)) || !reflect.DeepEqual(plain.Timeline, script.Timeline) {
				t.Errorf("%d of %s: plain commands read %+v, and the script %+v", n, user, plain.Timeline, script.Timeline)
			}
		}
	}
}
