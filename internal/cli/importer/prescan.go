package importer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/trendline/trendline/internal/cli/importer/dates"
	"github.com/trendline/trendline/internal/cli/importer/rowfile"
)

// A file with more than badRowLimit rows, none of them valid, is taken to be read the wrong way and is refused.
const badRowLimit = 100

// prescan reads a whole file without sending anything. It validates the file, records
// what is true of all of it in the input, and marks the rows that must wait or are deleted.
func (j *job) prescan(ctx context.Context, in *input) error {
	if in.pipe {
		return nil
	}
	c, digest := j.newConverter(in), sha256.New()
	var unordered, firstBad error
	var good int64
	var item string
	err := c.eachRow(ctx, digest, func(row *rowfile.Row) error {
		l := c.convert(row)
		in.rows, in.children = in.rows+1, in.children || len(l.parents) > 0
		switch order, isOrder := errors.AsType[*dates.OrderError](l.err); {
		case isOrder && order.Against == "" && !order.ShortYear:
			good, unordered = good+1, cmp.Or(unordered, l.errWithPlace())
		case isFatal(l.err):
			return l.errWithPlace()
		case l.err == nil || errors.As(l.err, new(LeftOut)):
			good, item = good+1, cmp.Or(item, c.columnOf("item_id"))
		default:
			firstBad = cmp.Or(firstBad, l.errWithPlace())
			return nil
		}
		return j.threads.expect(l)
	})
	in.order, in.seen = c.dates.Order, c.seen
	switch absent := c.schema.checkMapped(c.everBound, c.columns); {
	case err != nil:
		return err
	case in.rows == 0:
		j.sender.note(in.name + ": no rows")
	case absent != nil && c.columns != nil:
		return absent
	case unordered != nil && in.order == "":
		return unordered
	case good == 0 && (c.description == "" || in.rows > badRowLimit):
		return fmt.Errorf("no row can be read; %w", firstBad)
	case !j.AsOf.IsZero() && !c.timed:
		return errors.New("--as-of moves the rows' times, and these have none")
	case c.undated > 0 && c.timed && j.Kind != "tweets":
		j.note(in, fmt.Sprintf("%d rows have no time, and count as of now", c.undated))
	}
	for _, f := range c.schema.fields {
		if ids := c.longIDs[f.name]; ids.all >= 3 && ids.rounded == ids.all {
			j.note(in, fmt.Sprintf("warning: every long %s has only zeros after its 15th digit, as when a spreadsheet has rounded it", f.name))
		}
	}
	if unordered != nil {
		j.note(in, fmt.Sprintf("reading dates as %s, since some can be read no other way", in.order))
	}
	if j.Kind == "events" && in.stdin == nil {
		// One file gives other events when another column is counted, or at other times.
		in.source = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(digest.Sum(nil), "%q %q %d", strings.ToLower(c.category), item, j.AsOf.UnixMilli())))
	}
	return nil
}
