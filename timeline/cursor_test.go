package timeline

import (
	"errors"
	"math"
	"testing"

	"github.com/trendline/trendline/timeline/internal/changelog"
)

func FuzzCursors(f *testing.F) {
	at := moment{7, 42, noon.UnixMilli()}
	for _, seed := range []string{"", "0", "c", "p!", "9223372036854775808", at.String(), userCursor("ann"), userCursor("\x00"),
		cursor{1 << 60, since{5, at}, at}.String(), sealNumbers(pollIDSort, 1, 1, math.MaxInt64), sealNumbers(pollIDSort, -1, 1, 1)} {
		f.Add(seed, []byte{1, 2, 3})
	}
	f.Fuzz(func(t *testing.T, text string, payload []byte) {
		// Sealing the payload gets the fuzzer past the checksum.
		for _, token := range []string{text, seal(tweetCursorSort, payload), seal(pollIDSort, payload), seal(userCursorSort, payload)} {
			c, cursorErr := parseCursor(token)
			s, sinceErr := parseSince("since_id", token)
			user, userErr := parseUserCursor(token)
			for _, err := range []error{cursorErr, sinceErr, userErr} {
				if err != nil && !errors.Is(err, ErrInvalid) {
					t.Fatalf("%q: %v", token, err)
				}
			}
			if again, err := parseCursor(c.String()); err != nil || again != c {
				t.Fatalf("%+v came back as %+v, %v", c, again, err)
			}
			if user != "" && checkUser(user) != nil {
				t.Fatalf("%q would reach SQL", user)
			}
			for _, lower := range []since{s, c.since} {
				if id, seq := lower.bounds(changelog.Head{Epoch: 1, Lag: 5}); id < 0 || seq < 0 {
					t.Fatalf("%+v has the bounds %d and %d", lower, id, seq)
				}
			}
		}
	})
}
