package record

import (
	"database/sql"
	"errors"
	"strings"

	"github.com/trendline/trendline/internal/platform/pack"
)

// A group whose series starts with controlPrefix is a control entry, and holds no counts. A reader
// skips a control entry that it does not know, so that two releases can run side by side. If it
// would be wrong to skip an entry, a later release must start it with requiredPrefix.
const (
	controlPrefix  = "!"
	requiredPrefix = "!!"
	removalPrefix  = "!remove "
)

// ErrUnsupported reports a control entry that this release neither knows nor may skip.
var ErrUnsupported = errors.New("the event log has an entry that needs a newer Trendline")

// Removal returns the record that marks where in a partition a category was removed.
func Removal(category string) Record {
	return Record{Data: appendGroup(nil, removalPrefix+category, 0, nil)}
}

// Emptied returns a record without counts. It overwrites a transient record whose time is up, so that
// the log's positions keep no gaps.
func Emptied() []byte { return appendGroup(nil, controlPrefix+"emptied", 0, nil) }

// Removed reports whether a record is a Removal, and of which category.
func Removed(data []byte) (category string, ok bool) {
	name := (&pack.Reader{Rest: data}).Bytes()
	if len(name) == 0 || name[0] != controlPrefix[0] {
		return "", false
	}
	return strings.CutPrefix(string(name), removalPrefix)
}

// Removals has, for each category that was ever removed, the positions after its
// latest Removal records. Its counts before those positions are void.
type Removals map[string]Positions

// ScanRow adds a category's removal from a row of tl_removed_categories, whose columns are name
// and marks.
func (r Removals) ScanRow(row *sql.Rows) error {
	var category, marks string
	err := row.Scan(&category, &marks)
	r[category] = ParsePositions(marks)
	return err
}

// Voids reports whether a series' counts in the record at a position were removed.
func (r Removals) Voids(series string, partition int, pos int64) bool {
	category, _ := SplitSeries(series)
	return pos < r[category][partition]
}
