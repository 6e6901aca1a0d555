package kafka

import (
	"testing"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/testserver"
)

func TestRecordsCarryTheFieldsThatACategoryIsCountedBy(t *testing.T) {
	r := newRig(t, testserver.SQLiteURL(t))
	r.options.MaxScopes = 2
	i := r.start()
	must(i.pipeline.SetCategory(t.Context(), "v", record.CategoryChange{Scopes: [][]string{{"city"}}}))(t)
	must(i.post(`{"item_id":"a","type":"v","city":"São \"P\" & co","email":"a@example.org"}`, ""))(t)
	const want = `{"item_id":"a","type":"v","timestamp":"2026-03-19T18:04:05Z","city":"São \"P\" & co"}`
	if got := string(r.read(topic)[0].Value); got != want {
		t.Errorf("the record is %s, want %s", got, want)
	}
	r.write(0, `{"item_id":"b","type":"v","city":7}`, `{"item_id":"c","type":"v","city":8}`, event("d"))
	// An event in a scope is in the log twice. The third city finds no place.
	r.expect(i, map[string]int64{"a": 2, "b": 2, "c": 1, "d": 1})
	r.await("unscoped", 1, func() int64 {
		_, _, unscoped := i.pipeline.Totals()
		return unscoped
	})
}
