// Command trendline serves trends and home timelines, and has the tools that go with a server.
//
// Each subcommand is a struct in a file of its own, whose tags declare its flags to the kong parser; main.go
// lists them. The subcommands hold only flags, wiring and output. Some of them, such as import and top, call
// a running server over HTTP. Others, such as recount and backup, open its database directly.
package main
