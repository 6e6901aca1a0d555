// Package timeline measures the timelines from outside, each figure beside its
// baseline or its target.
//
// The real program runs as a child process, on a PostgreSQL and a Redis of its
// own. The benchmarks reach it only over HTTP, and learn from /metrics when its
// background work is done. The baselines are pgbench on plain tables, with no
// HTTP. The load generator shares the machine with the servers, as pgbench does.
//
// PostgreSQL and Trendline keep their default settings, and Redis saves no
// snapshots. A server without keys asks for no credentials and limits no rate.
//
// A benchmark fails on a wrong reply. A missed target is only printed.
//
//	go test ./bench/timeline -run '^$' -bench 'Home$' -benchtime 1x -timeout 2h
//
// For a quick look, add -users 2000 -seconds 5. To measure a program that is
// already built, add -server and its absolute path.
package timeline
