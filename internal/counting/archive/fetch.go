package archive

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/trendline/trendline/internal/counting/record"
	"github.com/trendline/trendline/internal/platform/fault"
)

const (
	scratchPrefix = "trendline-count-"
	// scratchLife is the age at which a scratch folder is taken for that of a killed process.
	scratchLife = 48 * time.Hour
	downloads   = 4
)

// View is a range's counts as Parquet files in one scratch folder, for a query
// engine. Files also hold minutes outside the range, and a scope's files also hold
// the category's other scopes, which the column scope tells apart.
type View struct {
	// Dir is the folder. The caller may put files of its own there.
	Dir   string
	Files []LocalFile
	// Positions tells which log records the files hold: exactly those before it.
	Positions record.Positions
}

// LocalFile is a file of a View.
type LocalFile struct {
	Path string
	// Detailed tells whether any row has users or a spelling.
	Detailed bool
}

// Close removes the view's folder.
func (v *View) Close() error { return os.RemoveAll(v.Dir) }

// Fetch gathers a series' minutes [fromMinute, toMinute) from the archive
// and the log. It checks every file, links those that are in a folder, and
// downloads at most maxBytes.
func (a *Archive) Fetch(ctx context.Context, series string, fromMinute, toMinute, maxBytes int64) (*View, error) {
	dir, err := a.newScratch()
	if err != nil {
		return nil, fault.Unavailable.Wrap(err, "cannot make a scratch folder for the count")
	}
	v := &View{Dir: dir}
	if err := a.fill(ctx, v, span{series, fromMinute, toMinute}, maxBytes); err != nil {
		return nil, errors.Join(err, v.Close())
	}
	return v, nil
}

func (a *Archive) newScratch() (string, error) {
	parent, err := filepath.Abs(a.opts.TempDir)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		// File times come from the real clock, whatever ours says.
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > scratchLife {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
	return os.MkdirTemp(parent, scratchPrefix)
}

func (a *Archive) fill(ctx context.Context, v *View, s span, maxBytes int64) error {
	snap, err := a.writeTail(ctx, v, s)
	if err != nil {
		return err
	}
	if err := snap.checkKept(s); err != nil {
		return err
	}
	v.Positions = snap.positions
	if _, local := a.store.(folder); !local {
		var size int64
		for _, f := range snap.files {
			size += f.bytes
		}
		if size > maxBytes {
			return fault.Invalid.New("start: the range has %d MiB of files, and one count may download %d MiB", size>>20, maxBytes>>20)
		}
	}
	buffers := make(chan *bytes.Buffer, downloads)
	for range downloads {
		buffers <- new(bytes.Buffer)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(downloads)
	for _, f := range snap.files {
		name := v.add(f)
		group.Go(func() error {
			buf := <-buffers
			defer func() { buffers <- buf }()
			return a.place(ctx, f, name, buf)
		})
	}
	return group.Wait()
}

// add lists one more file in the view, and returns where to put it.
func (v *View) add(f file) string {
	name := filepath.Join(v.Dir, fmt.Sprintf("%d.parquet", len(v.Files)))
	v.Files = append(v.Files, LocalFile{Path: name, Detailed: f.detailed})
	return name
}

// writeTail writes the span's counts that are still in the log into the view.
func (a *Archive) writeTail(ctx context.Context, v *View, s span) (snapshot, error) {
	var enc encoder
	t := newTable()
	flush := func() error {
		defer t.reset()
		data, f, err := enc.encode(t.sorted(), t.planOneFile(partition{dataset: datasetOf(s.series)}))
		if err != nil {
			return err
		}
		return os.WriteFile(v.add(f), data, 0o640)
	}
	snap, err := a.scanTail(ctx, s, func(c *record.Count) error {
		if err := t.add(c); err != nil || t.weight() < a.tableWeight {
			return err
		}
		return flush()
	})
	if err == nil && t.weight() > 0 {
		err = flush()
	}
	return snap, err
}

func (a *Archive) place(ctx context.Context, f file, name string, buf *bytes.Buffer) error {
	if err := a.load(ctx, f, buf); err != nil {
		return err
	}
	if _, local := a.store.(folder); !local {
		return os.WriteFile(name, buf.Bytes(), 0o640)
	}
	// A hard link outlives the file's deletion, but cannot cross file systems.
	if os.Link(a.store.locate(f.path), name) == nil {
		return nil
	}
	return os.Symlink(a.store.locate(f.path), name)
}
