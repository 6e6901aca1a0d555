package importer

import (
	"fmt"
	"strings"
)

// doubts watches the ids of one field for damage that cannot be proved, and so is not refused.
type doubts struct {
	// A spreadsheet that shows a long number in full keeps 15 digits, and writes zeros for the rest.
	long, rounded int
	errorValue    string // a spreadsheet's, that came as an exact value
}

func (d *doubts) see(id string) {
	if isErrorValue(id) {
		d.errorValue = id
	}
	if len(id) >= 17 && allDigits(id) {
		if d.long++; strings.Trim(id[15:], "0") == "" {
			d.rounded++
		}
	}
}

func (d *doubts) warnings(field string) (texts []string) {
	if d.long >= 3 && d.rounded == d.long {
		texts = append(texts, fmt.Sprintf("warning: every long %s has only zeros after its 15th digit, as when a spreadsheet has rounded it", field))
	}
	if d.errorValue != "" {
		texts = append(texts, fmt.Sprintf("warning: the %s %q looks like a spreadsheet's error, and is taken as it is", field, d.errorValue))
	}
	return texts
}
