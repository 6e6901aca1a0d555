// Package config declares all of Trendline's settings, as the fields of one struct.
//
// A field's tags name its flag and its environment variable, and give its default and its help. The command
// line, the help text, the suggestions for mistyped variables, and the test that checks docs/settings.md are
// all derived from these tags.
package config
