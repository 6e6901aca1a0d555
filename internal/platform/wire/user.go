package wire

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trendline/trendline/internal/platform/fault"
)

const maxUserIDBytes = 128

var errUserID = fault.Invalid.New("must be 1 to %d bytes of UTF-8 without control characters", maxUserIDBytes)

// CheckUserID checks an adopter's id for a user. It is on the path of every event.
func CheckUserID(id string) error {
	ascii := true // and printable
	for i := range len(id) {
		ascii = ascii && id[i]-' ' < 0x7f-' '
	}
	if id == "" || len(id) > maxUserIDBytes || (!ascii && (!utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl))) {
		return errUserID
	}
	return nil
}
