package backup

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

const (
	format       = 1
	manifestName = "backup.json"
)

// Manifest describes a backup.
type Manifest struct {
	Format  int       `json:"format"`
	TakenAt time.Time `json:"taken_at"`
	// Schema is the version of the database's schema.
	Schema int64 `json:"schema"`
	// Serial is the last serial number that a tweet id was given.
	Serial int64   `json:"serial"`
	Tables []table `json:"tables"`
	// Archive says whether the backup holds the archive, Files how many files that has,
	// and Marker the path of its marker.
	Archive bool   `json:"archive"`
	Files   int64  `json:"files"`
	Marker  string `json:"marker"`
	// SHA256 is that of the manifest as compact JSON, with this member empty.
	SHA256 string `json:"sha256"`
}

type table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Rows    int64    `json:"rows"`
	SHA256  string   `json:"sha256"`
}

// Rows returns the rows of all tables together.
func (m Manifest) Rows() (n int64) {
	for _, t := range m.Tables {
		n += t.Rows
	}
	return n
}

func (m Manifest) checksum() string {
	m.SHA256 = ""
	text, _ := json.Marshal(m) // Strings, numbers and a recent time always encode.
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

func (m Manifest) write(dir string) error {
	m.SHA256 = m.checksum()
	text, _ := json.MarshalIndent(m, "", "  ")
	return writeFile(filepath.Join(dir, manifestName), text)
}

func readManifest(dir string) (m Manifest, err error) {
	text, err := os.ReadFile(filepath.Join(dir, manifestName))
	if errors.Is(err, fs.ErrNotExist) {
		return m, fmt.Errorf("%s has no %s, so it is not a backup, or one that did not finish", dir, manifestName)
	} else if err != nil {
		return m, err
	}
	switch err := json.Unmarshal(text, &m); {
	case m.Format > format:
		return m, fmt.Errorf("the backup has format %d, but this program knows only up to %d: restore it with the Trendline that made it", m.Format, format)
	case err != nil || m.SHA256 != m.checksum():
		return m, damaged(manifestName, errChecksum)
	case m.Schema > sqldb.LatestVersion():
		return m, fmt.Errorf("the backup has schema version %d, but this program knows only up to %d: restore it with the Trendline that made it",
			m.Schema, sqldb.LatestVersion())
	}
	return m, nil
}
