package archive

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

// listStep is how many files EachFile holds at once.
const listStep = 1000

// File is what the manifest knows of a file's bytes.
type File struct {
	Path          string
	Bytes, CRC32C int64
}

// Matches reports whether data is the file.
func (f File) Matches(data []byte) bool {
	return int64(len(data)) == f.Bytes && int64(crc32.Checksum(data, castagnoli)) == f.CRC32C
}

// EachFile calls fn for every file in the manifest, in any version of the schema.
func EachFile(ctx context.Context, q sqldb.Querier, fn func(File) error) error {
	for after := ""; ; {
		files, err := listFiles(ctx, q, `WHERE path > $1 ORDER BY path LIMIT $2`, after, listStep)
		if err != nil || len(files) == 0 {
			return err
		}
		for _, f := range files {
			if err := fn(File{f.path, f.bytes, f.crc}); err != nil {
				return err
			}
			after = f.path
		}
	}
}

// Get reads a file into buf, and checks it.
func (a *Archive) Get(ctx context.Context, f File, buf *bytes.Buffer) error {
	return a.load(ctx, file{path: f.Path, bytes: f.Bytes, crc: f.CRC32C}, buf)
}

// Put writes a file to the store, and leaves the manifest alone.
func (a *Archive) Put(ctx context.Context, path string, data []byte) error {
	if err := a.store.put(ctx, path, data); err != nil {
		return fmt.Errorf("write %s: %w", a.store.locate(path), err)
	}
	return nil
}

// PutMarker writes an archive's marker to the store, unless the store already has it.
func (a *Archive) PutMarker(ctx context.Context, marker string) error {
	err := a.store.get(ctx, marker, new(bytes.Buffer))
	if errors.Is(err, fs.ErrNotExist) {
		return a.Put(ctx, marker, []byte(markerText))
	}
	return err
}
