package homecache

import (
	"encoding/binary"

	"github.com/trendline/trendline/internal/platform/pack"
	"github.com/trendline/trendline/timeline/internal/changelog"
)

// View says whose tweets make up a reader's home timeline.
type View struct {
	// Authors are the reader and those followed, without the hidden.
	Authors changelog.UserSet
	// Hidden are those muted, blocked or blocking.
	Hidden changelog.UserSet
	// Pulled are those of Authors whose tweets are not in the cached timeline.
	Pulled []string
}

// encodeView starts with the timeline's epoch and change number, which tie the
// two keys together.
func encodeView(t *Timeline) []byte {
	packed := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(t.Epoch)), uint64(t.Built))
	packed = pack.AppendBytes(pack.AppendBytes(packed, []byte(t.Authors)), []byte(t.Hidden))
	for _, author := range t.Pulled {
		packed = pack.AppendBytes(packed, author)
	}
	return packed
}

// decodeView reports false if the view is damaged, or is not the timeline's own.
func decodeView(packed []byte, t *Timeline) bool {
	r := pack.Reader{Rest: packed}
	epoch, built := int64(r.Uvarint()), int64(r.Uvarint())
	t.Authors, t.Hidden = r.Bytes(), r.Bytes()
	for r.More() {
		t.Pulled = append(t.Pulled, string(r.Bytes()))
	}
	return !r.Bad && epoch == t.Epoch && built == t.Built
}
