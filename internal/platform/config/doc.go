// Package config is the one typed table of settings.
//
// Each field is a flag and an environment variable, named by its tags. The
// command line, its help, the suggestions for typos and the test that holds
// docs/settings.md to the code all read this table.
package config
