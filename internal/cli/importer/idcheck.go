package importer

import (
	"fmt"
	"slices"
	"strings"
)

// placeholders could each be a handle or a word, too.
var placeholders = []string{"null", "NULL", "None", "NaN", "nan", "N/A", "n/a", "NA"}

// idChecker looks for signs that the ids of one field were damaged, such as rounding
// by a spreadsheet. The damage cannot be proved, so it gives warnings and no row is
// refused.
type idChecker struct {
	// A spreadsheet that shows a long number in full keeps 15 digits, and writes zeros for the rest.
	long, rounded int
	placeholder   string // the latest id that programs write for a missing value
}

func (d *idChecker) observe(id string) {
	if isErrorValue(id) || (len(id) <= 4 && slices.Contains(placeholders, id)) {
		d.placeholder = id
	}
	if len(id) >= 17 && allDigits(id) {
		if d.long++; strings.Trim(id[15:], "0") == "" {
			d.rounded++
		}
	}
}

func (d *idChecker) warnings(field string) (texts []string) {
	if d.long >= 3 && d.rounded == d.long {
		texts = append(texts, fmt.Sprintf("warning: every long %s has only zeros after its 15th digit, as when a spreadsheet has rounded it", field))
	}
	if d.placeholder != "" {
		texts = append(texts, fmt.Sprintf("warning: the %s %q looks like a missing value, but is taken as it is", field, d.placeholder))
	}
	return texts
}
