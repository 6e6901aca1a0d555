//go:build !cgo || noduckdb

package exact

import (
	"testing"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/trending"
)

func TestBuildSaysWhatItLacks(t *testing.T) {
	c := newHistory(t, "").counter(Options{})
	_, err := c.Top(t.Context(), trending.Query{})
	refused(t, err, fault.Invalid, "lacks DuckDB")
	c.RunCorrections(t.Context(), nil) // returns at once
	must(t, c.Correct(t.Context(), nil))
}
