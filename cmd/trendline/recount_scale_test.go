//go:build scale && cgo && !noduckdb

package main

import (
	"testing"

	"github.com/trendline/trendline/internal/testserver"
)

func TestScaleRecountRealTweetsOnSparkFromS3(t *testing.T) {
	spark := []string{"--engine", "spark", "--master", "local[2]", "--spark-submit", testserver.Program(t, "spark-submit")}
	testserver.Shared(t, "tweets")
	a := startArchived(t, testserver.PostgresURL(t), testserver.StartS3(t).URL("archive"))
	a.importCongress()
	wantCounts(t, a.recount(0, append(spark, eightDaysFlags...)...), eightDays)

	// Most of the longest list is ties.
	everything := []string{"--start", "2020-09-30", "--end", "2020-10-10", "-k", "2000", "--json"}
	if duckdb, got := a.recount(0, everything...), a.recount(0, append(spark, everything...)...); got != duckdb {
		t.Errorf("DuckDB gave\n%s\nand Spark\n%s", duckdb, got)
	}
}
