package archive

import (
	"bytes"
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"strings"
)

// store keeps whole files under slash-separated paths.
type store interface {
	// put returns once the file is durable.
	put(ctx context.Context, path string, data []byte) error
	// get appends the file to buf. A missing one is fs.ErrNotExist.
	get(ctx context.Context, path string, buf *bytes.Buffer) error
	// remove succeeds when the file is already gone.
	remove(ctx context.Context, path string) error
	// locate gives the name by which people and other programs find the file.
	locate(path string) string
}

func openStore(address string) (store, error) {
	dir := address
	if strings.Contains(address, "://") {
		// No error quotes the address, which can hold a secret.
		u, err := url.Parse(address)
		switch {
		case err != nil:
			return nil, errors.New("the archive URL does not parse; percent-encode special characters")
		case u.Scheme == "s3":
			return openS3(u)
		case u.Scheme != "file":
			return nil, errors.New("the archive URL must start with file:// or s3://")
		case u.Host != "" && u.Host != "localhost", u.RawQuery != "", u.Fragment != "":
			return nil, errors.New("the archive URL needs three slashes and a percent-encoded path, as in file:///var/lib/trendline/archive")
		}
		dir = u.Path
	}
	if dir == "" {
		return nil, errors.New("the archive URL names no folder")
	}
	dir, err := filepath.Abs(dir)
	return folder(dir), err
}
