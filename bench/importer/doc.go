// Package importer measures `trendline import` on the files that an existing app would bring: 200,000
// posts and 2 million follows, in CSV. The baseline is PostgreSQL's own COPY.
//
// The command and the server are the real binary, each in its own process, so that their memory can be
// measured apart. PostgreSQL keeps its default settings, and so is durable. With -short, the files are
// a fiftieth of their size.
package importer
