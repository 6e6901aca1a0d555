package api_test

import (
	"cmp"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/testserver"
)

// step is one request of a scenario, and what must come of it.
type step struct {
	// who is a user, "key" for a server key, or "mod:" and a user for a moderator.
	who, line, body string
	status          int
	// want gives the JSON that the reply must have at each gjson path, or "" where it must have nothing.
	want fields
}

type fields map[string]string

// scene plays steps on one server. In a step, $name is what an earlier step kept by ending its line
// with " as $name": the reply's id, or else its next_cursor, or else the id of its first notification.
type scene struct {
	caller
	ids map[string]string
}

// newScene starts a server that takes tokens, has moderators, and does not limit rates.
func newScene(t testing.TB, database string) scene {
	return scene{start(t, func(s *config.Settings) {
		moderated(s)
		s.DatabaseURL, s.RateLimitRead, s.RateLimitWrite = database, config.Rate{}, config.Rate{}
	}), map[string]string{}}
}

// playOnEachStore plays steps on a new server for each store.
func playOnEachStore(t *testing.T, steps []step) {
	t.Helper()
	testserver.EachStore(t, func(t *testing.T, database string) { newScene(t, database).play(steps) })
}

func (s scene) as(who string) caller {
	if user, ok := strings.CutPrefix(who, "mod:"); ok {
		return s.moderator(user)
	}
	if who == "key" {
		return s.bearing(key)
	}
	return s.bearing(s.token(who))
}

var (
	keptName = regexp.MustCompile(`\$\w+`)
	lagging  = regexp.MustCompile(`/notifications|/v1/(trending|topk|history|stories)`)
)

func (s scene) fill(text string) string {
	return keptName.ReplaceAllStringFunc(text, func(name string) string { return cmp.Or(s.ids[name], name) })
}

// play lets background work finish only before the reads that are not promised at once.
func (s scene) play(steps []step) {
	s.t.Helper()
	for i, st := range steps {
		line, name, keeps := strings.Cut(st.line, " as ")
		if lagging.MatchString(line) {
			s.sync()
		}
		s.clock.Advance(time.Millisecond)
		r := s.as(st.who).do(s.fill(line), s.fill(st.body))
		if r.status != st.status {
			s.t.Errorf("step %d, %s by %s: got %d %s, want %d", i, line, st.who, r.status, r.raw, st.status)
			continue
		}
		if keeps {
			s.ids[name] = cmp.Or(gjson.GetBytes(r.raw, "id").Str, gjson.GetBytes(r.raw, "next_cursor").Str, gjson.GetBytes(r.raw, "notifications.0.id").Str)
		}
		for path, want := range st.want {
			if got := gjson.GetBytes(r.raw, path).Raw; got != s.fill(want) {
				s.t.Errorf("step %d, %s by %s: %s is %s, want %s", i, line, st.who, path, got, s.fill(want))
			}
		}
	}
}

// texts is the wish for a list of tweets with these texts.
func texts(texts ...string) fields { return fields{"tweets.#.text": jsonList(texts)} }

// people is the wish for a list of these user ids.
func people(ids ...string) fields { return fields{"users": jsonList(ids)} }

func jsonList(items []string) string {
	if len(items) == 0 {
		return "[]"
	}
	return `["` + strings.Join(items, `","`) + `"]`
}
