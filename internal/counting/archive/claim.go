package archive

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/trendline/trendline/internal/platform/claim"
)

// claimSuffix is added to the marker's path to give the path of the claim.
const claimSuffix = ".claim"

var errClaimed = errors.New("another database has claimed this archive, so this one neither writes nor deletes files there")

// storedClaim is the file that says which copy of a database the archive belongs to.
type storedClaim struct {
	Token string `json:"token"`
	// Place is where the file was written. A claim that is found in another place came
	// with a copy of the archive, which nobody owns yet.
	Place string `json:"place"`
}

func (a *Archive) tokens() claim.Tokens { return claim.Tokens{DB: a.db, Resource: "archive"} }

// storeIdentity returns a value that differs between an archive and its copies. On S3 it is the marker's
// address. A folder can be mounted under any path, so there it is the modification time of the marker,
// which is never written again.
func (a *Archive) storeIdentity(marker string) (string, error) {
	name := a.store.locate(marker)
	if !filepath.IsAbs(name) {
		return name, nil
	}
	info, err := os.Stat(name)
	if err != nil {
		return "", err
	}
	return strconv.FormatInt(info.ModTime().UnixMicro(), 10), nil
}

// checkClaim returns the claim's token, or errClaimed if it is another database's.
func (a *Archive) checkClaim(ctx context.Context, marker string) (token string, err error) {
	var buf bytes.Buffer
	if err := a.store.get(ctx, marker+claimSuffix, &buf); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("read %s: %w", a.store.locate(marker+claimSuffix), err)
	}
	var found storedClaim
	if json.Unmarshal(buf.Bytes(), &found) == nil {
		if ours, err := a.tokens().Has(ctx, found.Token); ours || err != nil {
			return found.Token, err
		}
		if here, err := a.storeIdentity(marker); here != found.Place || err != nil {
			return "", err
		}
	}
	return "", fmt.Errorf("%s: %w. Give a copy of a database a copy of the archive, in its own TRENDLINE_ARCHIVE_URL; "+
		"or stop the other deployment, and start this one once with --claim-archive", a.store.locate(""), errClaimed)
}

// writeClaim replaces the claim's token, which shuts out every copy of the database made before.
func (a *Archive) writeClaim(ctx context.Context, marker, current string) (err error) {
	var ours storedClaim
	if ours.Place, err = a.storeIdentity(marker); err != nil {
		return err
	}
	if ours.Token, err = a.tokens().Issue(ctx, current); err != nil {
		return err
	}
	data, _ := json.Marshal(ours) // Strings always encode.
	return a.Put(ctx, marker+claimSuffix, data)
}

// renewClaim checks that the archive is this database's, and replaces the claim's token. It is the
// first step of a pass.
func (a *Archive) renewClaim(ctx context.Context) error {
	marker, err := a.ensureMarker(ctx)
	if err != nil {
		return err
	}
	current, err := a.checkClaim(ctx, marker)
	if err != nil {
		return err
	}
	return a.writeClaim(ctx, marker, current)
}

// confirmClaim fails if the claim has been lost since the pass began.
func (a *Archive) confirmClaim(ctx context.Context) error {
	marker, err := Marker(ctx, a.db.Read)
	if err == nil {
		_, err = a.checkClaim(ctx, marker)
	}
	return err
}

// Claim makes the archive this database's, even if another database owns it. That database then stops
// archiving.
func (a *Archive) Claim(ctx context.Context) error {
	marker, err := a.findMarker(ctx)
	if err != nil || marker == "" {
		return err
	}
	return a.writeClaim(ctx, marker, "")
}
