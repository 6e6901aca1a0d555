package importer

import (
	"slices"
	"testing"

	"github.com/trendline/trendline/internal/cli/importer/rowfile"
	"github.com/trendline/trendline/internal/testserver"
)

func TestSpilledRowsKeepTheirPlaces(t *testing.T) {
	const body = `{"user_id":"a b","follows":"c"}`
	want := []rowfile.Place{{Line: 1}, {Part: "data/follower.js", Line: 7, Element: 2}, {Part: "My sheet\n2", Line: 7}}
	s := make(spill, 2)
	defer s.close()
	for _, place := range want {
		testserver.Must(t, s.add(line{origin: origin{place: place}, user: "a b", json: []byte(body)}))
	}
	var got []rowfile.Place
	testserver.Must(t, s.drain(t.Context(), &input{}, func(l line) error {
		if got = append(got, l.place); string(l.json) != body {
			t.Errorf("%s has the body %s", l.place, l.json)
		}
		return nil
	}))
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
