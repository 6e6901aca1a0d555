package bucket

import (
	"reflect"
	"testing"

	"github.com/trendline/trendline/internal/counting/hll"
	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/counting/sketch"
)

// FuzzSnapshot checks that no bytes crash a reader, and that what is read is written back alike.
func FuzzSnapshot(f *testing.F) {
	b := &Bucket{Head: Head{Floor: 3, Trim: 2, Debt: 1, Corrected: true}, Entries: []Entry{{"a", 9, 2}, {"b", -1, 0}}}
	b.Notes = b.Notes.Extend([]Note{{Hash: 7, Weight: 9, Named: 6, Covered: 4, Spelling: []byte("A"), Users: []byte{1, 2, 3, 4}}}, 10)
	whole, _ := record.Unseal(b.Snapshot().Data)
	for n := range len(whole) + 1 {
		f.Add(whole[:n])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		b, err := Snapshot{Data: record.Seal(data)}.Bucket()
		if err != nil {
			return
		}
		if again, err := b.Snapshot().Bucket(); err != nil || !reflect.DeepEqual(b, again) {
			t.Fatalf("%+v came back as %+v, %v", b, again, err)
		}
		b.Notes.Merge(nil, 1)
	})
}

func TestNotesKeepToTheirBudget(t *testing.T) {
	const items = 4096
	summary := sketch.New(items, nil)
	for i := range items {
		item := []byte{byte(i), byte(i >> 8)}
		users := make([]uint64, 400)
		for j := range users {
			users[j] = sketch.Hash(append(item, byte(j), byte(j>>8)))
		}
		summary.Describe(summary.Add(uint64(i), item, int64(10_000-i)), int64(10_000-i), nil, users)
	}
	notes := Notes{}.Merge(summary.Delta().Entries, items)
	users := func(hash uint64) int64 {
		var set hll.Set
		note, _ := notes.Find(hash)
		set.Merge(note.Users)
		return set.Count()
	}
	if len(notes.data) > notesBudget || users(120) < 360 || users(1000) != SampleSize || users(4000) != 0 || notes.Omitted(items) == 0 {
		t.Fatalf("%d bytes; ranks 120, 1,000 and 4,000 have %d, %d and %d users", len(notes.data), users(120), users(1000), users(4000))
	}
}
