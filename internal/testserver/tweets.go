package testserver

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// Tweet is one of the real tweets in the outside data.
type Tweet struct {
	User string `json:"screen_name"`
	Time time.Time
	Text string
}

// Tweets returns the eight days of real tweets, in order of time.
func Tweets(t testing.TB) []Tweet {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(Shared(t, "tweets"), "*.json.gz"))
	var all []Tweet
	for _, name := range files {
		file, err := os.Open(name)
		Must(t, err)
		unzipped, err := gzip.NewReader(file)
		Must(t, err)
		var day []Tweet
		Must(t, json.NewDecoder(unzipped).Decode(&day))
		Must(t, file.Close())
		all = append(all, day...)
	}
	slices.SortStableFunc(all, func(a, b Tweet) int { return a.Time.Compare(b.Time) })
	return all
}
