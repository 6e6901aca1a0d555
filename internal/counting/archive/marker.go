package archive

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

const markerText = "This file shows Trendline that its archive is here. Keep it with the rest.\n"

// ErrMissing reports a file that the database names and the store lacks.
var ErrMissing = errors.New("missing")

// Marker returns the path of the marker, a file that shows a store to be the one that the manifest
// describes. It returns "" if no marker has been written yet.
func Marker(ctx context.Context, q sqldb.Querier) (marker string, err error) {
	err = q.QueryRowContext(ctx, `SELECT marker FROM tl_archive`).Scan(&marker)
	return marker, err
}

// findMarker makes sure that the store is the one that the manifest describes.
// Otherwise two instances, each given a folder on its own disk, would split the
// archive between them, and neither could read it. It returns "" for an archive
// that has no files, and no marker here.
func (a *Archive) findMarker(ctx context.Context) (string, error) {
	var marker string
	var hasFiles bool
	err := a.db.Read.QueryRowContext(ctx, `SELECT marker, EXISTS (SELECT 1 FROM tl_archive_files) FROM tl_archive`).Scan(&marker, &hasFiles)
	if err != nil || marker == "" {
		return "", err
	}
	switch err := a.store.get(ctx, marker, new(bytes.Buffer)); {
	case err == nil:
		return marker, nil
	case !errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("read %s: %w", a.store.locate(marker), err)
	case hasFiles:
		return "", fmt.Errorf("%s is %w, so this database's archive is somewhere else: "+
			"give every instance the same archive URL, or copy the whole archive here", a.store.locate(marker), ErrMissing)
	}
	return "", nil
}

// ensureMarker returns the marker as findMarker does. If the archive has no files and this store has no
// marker, it first writes a new one.
func (a *Archive) ensureMarker(ctx context.Context) (string, error) {
	before, err := Marker(ctx, a.db.Read)
	if err != nil {
		return "", err
	}
	if marker, err := a.findMarker(ctx); err != nil || marker != "" {
		return marker, err
	}
	ours := categoryFormat.root() + "/_home-" + strings.ToLower(rand.Text())
	if err := a.Put(ctx, ours, []byte(markerText)); err != nil {
		return "", err
	}
	return ours, execOne(ctx, a.db.Write, `UPDATE tl_archive SET marker = $1 WHERE marker = $2 AND NOT EXISTS (SELECT 1 FROM tl_archive_files)`, ours, before)
}
