// Package importer measures `trendline import` on an app's first-day files,
// 200,000 posts and 2 million follows in CSV, beside PostgreSQL's own COPY.
//
// The command and the server are the real binary, each in its own process, so
// that their memory can be told apart. PostgreSQL keeps its default settings,
// and is durable. With -short, the files are a fiftieth of their size.
package importer
