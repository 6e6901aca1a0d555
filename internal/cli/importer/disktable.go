package importer

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
)

const (
	slotSize     = 16 + 4 // a key's digest and its number
	bucketSize   = 12 * slotSize
	firstBuckets = 1 << 12
)

// diskTable holds a number for each key. It is a hash table in a sparse temporary file, so that memory
// does not grow with the rows. A key whose bucket is full goes to the next level, which is four times as large.
type diskTable struct{ file *os.File }

// update replaces a key's number with the result of change, and returns the number before. Every key starts
// at 0. change must never return to 0, which marks a free slot.
func (t *diskTable) update(key string, change func(uint32) uint32) (_ uint32, err error) {
	if t.file == nil {
		if t.file, err = scratchFile(); err != nil {
			return 0, err
		}
	}
	digest := sha256.Sum256([]byte(key))
	for level, buckets := uint64(0), uint64(firstBuckets); ; level, buckets = level+buckets, buckets*4 {
		var bucket [bucketSize]byte
		start := int64(level+binary.LittleEndian.Uint64(digest[:])%buckets) * bucketSize
		if _, err := t.file.ReadAt(bucket[:], start); err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		}
		for at := 0; at < bucketSize; at += slotSize {
			slot := bucket[at : at+slotSize]
			if n := binary.LittleEndian.Uint32(slot[16:]); n == 0 || [16]byte(slot) == [16]byte(digest[:]) {
				if changed := change(n); changed != n {
					_, err = t.file.WriteAt(binary.LittleEndian.AppendUint32(digest[:16], changed), start+int64(at))
				}
				return n, err
			}
		}
	}
}

func (t *diskTable) close() { _ = t.file.Close() } // Nothing in it is needed again, and it may never have been opened.

// scratchFile returns a temporary file that is already unlinked, so that it disappears however the process
// ends.
func scratchFile() (*os.File, error) {
	file, err := os.CreateTemp("", "trendline-import-")
	if err != nil {
		return nil, fmt.Errorf("this import needs temporary files (see TMPDIR): %w", err)
	}
	return file, os.Remove(file.Name())
}
