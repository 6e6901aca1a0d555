package cursor

import (
	"errors"
	"math"
	"testing"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/store"
)

func FuzzCursors(f *testing.F) {
	at := Moment{7, 42, 1773921600000}
	for _, seed := range []string{"", "0", "c", "p!", "9223372036854775808", at.String(), AfterUser("ann"), AfterUser("\x00"),
		Cursor{1 << 60, Since{5, at}, at}.String(), encodeNumbers(pollIDPrefix, 1, 1, math.MaxInt64), encodeNumbers(pollIDPrefix, -1, 1, 1)} {
		f.Add(seed, []byte{1, 2, 3})
	}
	f.Fuzz(func(t *testing.T, text string, payload []byte) {
		// Sealing the payload gets the fuzzer past the checksum.
		for _, token := range []string{text, encodeToken(tweetCursorPrefix, payload), encodeToken(pollIDPrefix, payload), encodeToken(userCursorPrefix, payload)} {
			c, cursorErr := Parse(token)
			s, sinceErr := ParseSince("since_id", token)
			user, userErr := ParseUser(token)
			for _, err := range []error{cursorErr, sinceErr, userErr} {
				if err != nil && !errors.Is(err, fault.Invalid) {
					t.Fatalf("%q: %v", token, err)
				}
			}
			if again, err := Parse(c.String()); err != nil || again != c {
				t.Fatalf("%+v came back as %+v, %v", c, again, err)
			}
			if user != "" && check.User(user) != nil {
				t.Fatalf("%q would reach SQL", user)
			}
			for _, lower := range []Since{s, c.Since} {
				if id, seq := lower.Bounds(store.Head{Epoch: 1, Lag: 5}); id < 0 || seq < 0 {
					t.Fatalf("%+v has the bounds %d and %d", lower, id, seq)
				}
			}
		}
	})
}
