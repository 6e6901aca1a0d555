package backup

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/trendline/trendline/internal/counting/archive"
)

var (
	errChecksum = errors.New("it differs from its checksum")
	errOutside  = errors.New("it is not a path inside the archive")
)

func damaged(name string, cause error) error {
	return fmt.Errorf("the backup is damaged or incomplete: %s: %w", name, cause)
}

// verify reads every file of a backup, and checks it against its checksum.
func (m Manifest) verify(ctx context.Context, dir string) error {
	if m.Marker != "" && !filepath.IsLocal(m.Marker) {
		return damaged(m.Marker, errOutside)
	}
	for _, t := range m.Tables {
		if !slices.Contains(backedUpTables, t.Name) {
			return damaged(manifestName, fmt.Errorf("it has the unknown table %q", t.Name))
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := t.verify(dir); err != nil {
			return damaged(tablePath(t.Name), err)
		}
	}
	return m.eachFile(dir, func(string, []byte) error { return ctx.Err() })
}

func (t table) verify(dir string) error {
	file, err := os.Open(filepath.Join(dir, tablePath(t.Name)))
	if err != nil {
		return err
	}
	defer file.Close()
	sum := sha256.New()
	if _, err = io.Copy(sum, file); err == nil && hex.EncodeToString(sum.Sum(nil)) != t.SHA256 {
		return errChecksum
	}
	return err
}

// eachFile checks each of the archive's files in a backup, if it holds them, and passes it to fn.
func (m Manifest) eachFile(dir string, fn func(path string, data []byte) error) error {
	i := slices.IndexFunc(m.Tables, func(t table) bool { return t.Name == archiveFiles })
	if i < 0 {
		return damaged(manifestName, errors.New("it lacks "+archiveFiles))
	}
	return m.Tables[i].eachRow(dir, func(row []any) error {
		var f archive.File
		for j, column := range m.Tables[i].Columns {
			switch column {
			case "path":
				f.Path, _ = row[j].(string)
			case "bytes":
				f.Bytes, _ = row[j].(int64)
			case "crc32c":
				f.CRC32C, _ = row[j].(int64)
			}
		}
		if !filepath.IsLocal(f.Path) {
			return damaged(f.Path, errOutside)
		} else if !m.Archive {
			return nil
		}
		data, err := os.ReadFile(filepath.Join(dir, archivePath(f.Path)))
		if err == nil && !f.Matches(data) {
			err = errChecksum
		}
		if err != nil {
			return damaged(archivePath(f.Path), err)
		}
		return fn(f.Path, data)
	})
}
