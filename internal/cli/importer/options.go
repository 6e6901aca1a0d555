package importer

import (
	"errors"
	"io"
	"time"

	"github.com/trendline/trendline/internal/cli/importer/dates"
)

// Options say what to import and how to read it. Errors name them as flags.
type Options struct {
	Kind  string    // such as tweets, follows or events
	Files []string  // "-" is Stdin
	Stdin io.Reader // an interrupted import may leave one Read of it pending

	Map       map[string]string // field to column; "" leaves the field out
	Columns   []string          // of a file without a header
	Delimiter byte
	Encoding  string
	Zone      *time.Location // nil leaves it to a timezone column, and then UTC
	DateOrder dates.Order
	AsOf      time.Time // becomes now; later rows are left out
	Type      string    // of every event
	User      string    // of every row
	Lines     bool      // each line is an event's item
	DryRun    bool

	Now      func() time.Time
	Observer Observer
}

// Observer receives reports on an import, one call at a time. The texts quote the files, so they must be
// escaped before they are shown in a terminal.
type Observer interface {
	// Note tells how a file is being read.
	Note(text string)
	// BadRow tells of a row that was not stored.
	BadRow(text string)
	// Progress tells how many rows are done. The total is -1 when there is a pipe.
	Progress(done, total int64)
}

// Summary tells what became of the rows that were dealt with.
type Summary struct {
	Stored   int64 // in a dry run, the rows that are valid
	Existing int64
	Bad      int64
	Unscoped int64 // stored events that missed a scope because of the limit on scopes
	Removed  int64 // stored tweets that a record deleted
	Detached int64 // stored replies and quotes whose parent is absent
	// LeftOut counts by reason the rows that were not stored on purpose.
	LeftOut map[LeftOut]int64
	Formats []string // those that are not plain tables or plain JSON
}

// LeftOut is a reason not to store a row that has nothing wrong with it.
type LeftOut string

// The reasons that any file can have.
const (
	Later   LeftOut = "later than --as-of"
	Deleted LeftOut = "marked as deleted"
	// uncounted is the reason for a row that the summary does not mention, because the file does not list it
	// in its own right. An example is a second copy of an embedded tweet.
	uncounted LeftOut = "uncounted"
)

func (reason LeftOut) Error() string { return string(reason) }

func (o *Options) check() error {
	switch {
	case o.Kind != "events" && (o.Lines || o.Type != ""):
		return errors.New("--lines and --type are for events")
	case o.User != "" && (o.Kind == "users" || o.Kind == "groups"):
		return errors.New("--user does not go with " + o.Kind)
	case o.Lines && o.Type == "":
		return errors.New("--lines needs --type, as in --type ip")
	case o.Lines && (len(o.Map) > 0 || len(o.Columns) > 0 || o.Delimiter != 0 || !o.AsOf.IsZero()):
		return errors.New("--lines reads no columns or times, so --map, --columns, --delimiter and --as-of do not go with it")
	}
	return nil
}
