package cursor

import (
	"slices"
	"testing"

	"github.com/trendline/trendline/timeline/internal/rank"
	"github.com/trendline/trendline/timeline/internal/snowflake"
)

func TestRankedCursor(t *testing.T) {
	const start, days = 1_800_000_000_000, 12 * 86_400_000
	rest := make([]Ranked, MaxRanked)
	for i := range rest {
		rest[i] = Ranked{snowflake.New(start+days-int64(i)*days/(MaxRanked-1), int64(-i)), rank.Reason(i) % rank.TweetReasons}
	}
	text := OfRanked("ann", rest)
	if got, err := ParseRanked("ann", text); err != nil || !slices.Equal(got, rest) || len(text) >= 2000 {
		t.Fatalf("a cursor of %d characters gave %v, %v", len(text), got, err)
	}
	for _, bad := range []string{"r", text[:len(text)-4], AfterOrder(1), OfRanked("bob", rest), OfRanked("ann", []Ranked{rest[0], rest[0]}), encodeToken(rankedCursorPrefix, make([]byte, 9))} {
		if _, err := ParseRanked("ann", bad); err == nil {
			t.Errorf("%.20q was accepted", bad)
		}
	}
}
