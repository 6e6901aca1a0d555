package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/trendline/trendline/internal/cli/importer"
	"github.com/trendline/trendline/internal/platform/printable"
)

// importDisplay shows an import's notes and bad rows, and on a terminal its progress.
type importDisplay struct {
	mu       sync.Mutex // The client reports its retries from another goroutine than the importer's.
	out      io.Writer
	terminal bool
	bar      *progressbar.ProgressBar
}

func newImportDisplay(out io.Writer) *importDisplay {
	return &importDisplay{out: out, terminal: isTerminal(out)}
}

func (d *importDisplay) Note(text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.erase()
	fmt.Fprintln(d.out, printable.String(text))
}

func (d *importDisplay) BadRow(text string) { d.Note(text) }

func (d *importDisplay) Progress(done, total int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.terminal {
		return
	}
	if d.bar == nil {
		d.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(d.out), progressbar.OptionSetWidth(24),
			progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetItsString("rows"),
			progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionUseANSICodes(true))
	}
	_ = d.bar.Set64(done) // An import goes on whether or not it can be watched.
}

func (d *importDisplay) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.erase()
}

func (d *importDisplay) erase() {
	if d.bar != nil {
		fmt.Fprint(d.out, "\r\x1b[K")
	}
}

func summaryLine(kind string, s importer.Summary, dryRun bool, took time.Duration) string {
	line := grouped.Sprintf("%s: %d stored, %d already there, %d bad", kind, s.Stored, s.Existing, s.Bad)
	if dryRun {
		line = grouped.Sprintf("%s (dry run, nothing stored): %d good, %d bad", kind, s.Stored+s.Existing, s.Bad)
	}
	for _, count := range []struct {
		n    int64
		what any
	}{
		{s.LeftOut[importer.Later], importer.Later}, {s.LeftOut[importer.Deleted], importer.Deleted}, {s.Unscoped, "past the limit on scopes"},
		{s.Removed, "deleted from the server"}, {s.Detached, "stored without their absent parent"},
	} {
		if count.n > 0 {
			line += grouped.Sprintf(", %d %s", count.n, count.what)
		}
	}
	line += fmt.Sprintf(", in %.1f s", took.Seconds())
	if len(s.Formats) > 0 {
		line += "\nformat: " + strings.Join(s.Formats, ", ")
	}
	for _, reason := range slices.Sorted(maps.Keys(s.LeftOut)) {
		if reason != importer.Later && reason != importer.Deleted {
			line += grouped.Sprintf("\nleft out: %d %s", s.LeftOut[reason], reason)
		}
	}
	return line
}
