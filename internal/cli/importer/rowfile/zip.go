package rowfile

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// archiveRowFiles matches the members of Twitter's and Mastodon's account archives that hold rows.
var archiveRowFiles = regexp.MustCompile(`^((twitter-circle-tweet|tweets?|like|following|follower|block|mute)(-part\d+)?\.js|outbox\.json)$`)

// readZip reads a workbook, an account archive, or the one file that a zip holds.
func (r reader) readZip() error {
	archive, err := zip.OpenReader(r.Path)
	if err != nil {
		return fmt.Errorf("this .zip or .xlsx file is damaged or cut short: %w", err)
	}
	defer archive.Close()
	if slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" }) {
		return r.readWorkbook(archive)
	}
	r.User = cmp.Or(r.User, gjson.GetBytes(readArchiveMember(archive, "account.js"), "0.account.accountId").Str)
	if changes := gjson.GetBytes(readArchiveMember(archive, "protected-history.js"), "#.protectedHistory").Array(); len(changes) > 0 {
		latest := slices.MaxFunc(changes, func(a, b gjson.Result) int {
			return strings.Compare(a.Get("protectedAt").Str, b.Get("protectedAt").Str)
		})
		r.protected = latest.Get("action").Str != "Unprotect"
	}
	members := slices.DeleteFunc(archive.File, func(f *zip.File) bool { return f.Mode().IsDir() || strings.HasPrefix(f.Name, "__MACOSX/") })
	if len(members) > 1 {
		members = slices.DeleteFunc(members, func(f *zip.File) bool { return !archiveRowFiles.MatchString(path.Base(f.Name)) })
	}
	if len(members) == 0 || r.row.Part != "" {
		return errors.New("this zip file is no .xlsx workbook and no account archive: unpack it, or save the sheet as .xlsx or CSV")
	}
	// The Circle's tweets come first, since they take their copies out of tweets.js.
	slices.SortStableFunc(members, func(a, b *zip.File) int { return strings.Count(b.Name, "-circle-") - strings.Count(a.Name, "-circle-") })
	for _, f := range members {
		content, err := f.Open()
		if r.row.Part, r.Path = f.Name, ""; err == nil {
			err = errors.Join(r.read(content), content.Close())
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	return nil
}

// readArchiveMember returns a small file of Twitter's archive, in whatever folder, or nil.
func readArchiveMember(archive *zip.ReadCloser, name string) (content []byte) {
	if at := slices.IndexFunc(archive.File, func(f *zip.File) bool { return path.Base(f.Name) == name }); at >= 0 {
		content, _ = fs.ReadFile(archive, archive.File[at].Name) // If it is damaged, so is the rest.
	}
	return content
}
