package main

import (
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"github.com/trendline/trendline/internal/platform/config"
)

// checkEnvironment reports mistyped TRENDLINE_ variables. It also unsets the empty ones, so that they mean
// the default: a compose file passes an unset variable on as an empty one.
func checkEnvironment(app *kong.Application, con *console) error {
	var known []string
	for _, command := range app.Children {
		for _, flag := range command.Flags {
			known = append(known, flag.Envs...)
			if len(flag.Envs) > 0 && os.Getenv(flag.Envs[0]) == "" {
				_ = os.Unsetenv(flag.Envs[0]) // fails only for a malformed name
			}
		}
	}
	warnings, err := config.CheckEnvironment(os.Environ(), known)
	for _, warning := range warnings {
		fmt.Fprintln(con.err, "trendline:", warning)
	}
	return err
}
