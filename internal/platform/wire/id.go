package wire

import (
	"encoding/json"
	"strings"

	"github.com/trendline/trendline/internal/platform/fault"
)

// ID is an id in JSON: a string, or an integer of any size taken as its digits.
// It reads null as the empty ID, and is written as a string.
type ID string

// UnmarshalJSON implements json.Unmarshaler.
func (id *ID) UnmarshalJSON(data []byte) error {
	s := string(data)
	switch {
	case s == "null":
		return nil
	case strings.HasPrefix(s, `"`):
		if err := CheckText(data); err != nil {
			return err
		}
		return json.Unmarshal(data, (*string)(id))
	}
	if err := CheckIntegerID(s); err != nil {
		return err
	}
	*id = ID(s)
	return nil
}

// CheckIntegerID checks a JSON value, other than a string, that is given as an
// id. A fraction or an exponent is refused even when its value is whole, since
// an id that has been through a float may have lost digits.
func CheckIntegerID(value string) error {
	digits := strings.TrimPrefix(value, "-")
	ok := digits != ""
	for i := range len(digits) {
		ok = ok && '0' <= digits[i] && digits[i] <= '9'
	}
	if !ok {
		return fault.Invalid.New("must be a string or an integer")
	}
	return nil
}
