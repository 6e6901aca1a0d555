package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trendline/trendline/internal/cli/importer/rowfile"
)

// send makes one pass over an input. With children it sends only the tweets that have parents, and without it
// all other rows. A pipe has only one pass, which sends both.
func (j *job) send(ctx context.Context, in *input, children bool) (err error) {
	c := j.newConverter(in)
	c.repeats = new(diskTable)
	defer c.repeats.close()
	var grouped spill
	if batches := in.rows / int64(j.schema.batchRows); batches > 1 && j.schema.headerless() != nil {
		grouped = make(spill, min(batches, maxSpillFiles))
		defer grouped.close()
	}
	j.sender.begin(in)
	var rows int64
	err = c.eachRow(ctx, nil, func(row *rowfile.Row) error {
		l := c.convert(row)
		// A pipe's first row stands in for a prescan.
		if rows++; in.pipe && rows == 1 && row.Err == nil && row.Adapted == nil && !isFatal(l.err) {
			if err := c.fits(row.Columns); err != nil {
				l.err = fatalError{err}
			}
		}
		if !j.Lines {
			j.note(in, c.description)
		}
		switch {
		case isFatal(l.err):
			return l.errWithPlace()
		case !in.pipe && (len(l.parents) > 0) != children:
			return nil
		case l.err == nil && rows == in.rows && c.has("count") && isTotal(row):
			l.err = errors.New("this looks like a row of totals; remove it, or move it up if it is an item")
		}
		if err := j.threads.skipDeletedOrSent(&l); err != nil {
			return err
		} else if l.err == nil && grouped != nil {
			return grouped.add(l)
		}
		return j.threads.add(l)
	})
	if err == nil {
		err = grouped.drain(ctx, in, j.sender.add)
	}
	if repeated := c.dates.Repeated; repeated > 0 && !children {
		j.note(in, fmt.Sprintf("%d times are in an hour that %s has twice; taking the first", repeated, j.Zone))
	}
	// What a pipe gave before an interruption cannot be read again.
	if err == nil || (in.pipe && ctx.Err() != nil) {
		err = errors.Join(err, j.sender.flush())
	}
	return err
}

// isTotal spots the row that a spreadsheet adds under a column of counts.
func isTotal(row *rowfile.Row) bool {
	first := row.Values[0]
	return !first.Exact && slices.Contains([]string{"total", "totals", "grand total", "sum"}, strings.ToLower(strings.Trim(first.Text, " :")))
}
