// Package timeline measures the timelines on PostgreSQL and Redis, each figure
// beside its baseline.
//
// Trendline runs as a whole server. The baselines run on the same tables behind a
// bare gin router, which spares them the server's middleware. The load generator
// is the same for both, and shares the machine with them.
package timeline
