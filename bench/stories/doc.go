// Package stories measures the quality of stories on the headlines and the Congress tweets in
// ../shared/data, through a whole server with its default settings.
//
//	go test ./bench/stories -run '^$' -bench . -benchtime 1x
//
// The constants of package story were chosen on the first part of each set, and the report gives
// both parts. docs/stories.md has the figures.
package stories
