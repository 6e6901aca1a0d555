package timeline

import (
	"cmp"
	"encoding/json"

	"github.com/trendline/trendline/timeline/internal/check"
)

// Metadata is the text of a JSON object. "" is the empty object.
type Metadata string

// MarshalJSON writes the object itself.
func (m Metadata) MarshalJSON() ([]byte, error) { return []byte(cmp.Or(m, "{}")), nil }

// UnmarshalJSON keeps the object's text.
func (m *Metadata) UnmarshalJSON(data []byte) error {
	stored, err := check.Metadata(data)
	*m = Metadata(stored)
	return err
}

func rawMetadata(stored string) json.RawMessage {
	if stored == "" {
		return nil
	}
	return json.RawMessage(stored)
}
