package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/trendline/trendline/internal/counting/exact"
)

// release is set by the Makefile, through the linker.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok {
		return info.Main.Version
	}
	return release
}

func versionLine() string {
	duckDB := "with DuckDB"
	if !exact.Available {
		duckDB = "without DuckDB, so no exact=true"
	}
	return fmt.Sprintf("trendline %s (%s/%s, %s)", version(), runtime.GOOS, runtime.GOARCH, duckDB)
}
