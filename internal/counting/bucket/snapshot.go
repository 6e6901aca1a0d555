package bucket

import (
	"encoding/binary"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/pack"
)

// Snapshot is the durable copy of a bucket, which is kept in SQL. The zero value is an empty bucket.
type Snapshot struct {
	ID
	Marks record.Positions
	// Approximate says that the bucket is an hour of a whole category, and that an exact
	// count of that hour would improve it.
	Approximate bool
	// Data is compressed and checksummed by record.Seal. Inside are floor, trim, debt and
	// owed<<1|corrected as varints, the notes, and then each entry's item, score and offset.
	Data []byte
}

// Snapshot packs the bucket.
func (b *Bucket) Snapshot(id ID) Snapshot {
	var data []byte
	for _, n := range []int64{b.Floor, b.Trim, b.Debt, b.Owed<<1 | flag(b.Corrected)} {
		data = binary.AppendVarint(data, n)
	}
	data = pack.AppendBytes(data, b.Notes.data)
	for _, e := range b.Entries {
		data = binary.AppendVarint(binary.AppendVarint(pack.AppendBytes(data, e.Item), e.Score), e.Offset)
	}
	return Snapshot{id, b.Marks, id.Span == Hour && !id.Scoped() && !record.Transient(id.Series) && b.Approximate(), record.Seal(data)}
}

// Bucket unpacks the snapshot.
func (s Snapshot) Bucket() (*Bucket, error) {
	b := &Bucket{Head: Head{Marks: s.Marks}}
	if s.Data == nil {
		return b, nil
	}
	data, err := record.Unseal(s.Data)
	if err != nil {
		return nil, err
	}
	r := pack.Reader{Rest: data}
	b.Floor, b.Trim, b.Debt, b.Owed = r.Varint(), r.Varint(), r.Varint(), r.Varint()
	b.Owed, b.Corrected = b.Owed>>1, b.Owed&1 == 1
	b.Notes = parseNotes(r.Bytes())
	for r.More() {
		b.Entries = append(b.Entries, Entry{string(r.Bytes()), r.Varint(), r.Varint()})
	}
	if r.Bad {
		return nil, record.ErrCorrupt
	}
	return b, nil
}

func flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
