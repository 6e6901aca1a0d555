package testserver

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// Tweet is one of the real tweets in the outside data.
type Tweet struct {
	ID   string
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
		var day []Tweet
		Must(t, json.NewDecoder(gunzip(t, name)).Decode(&day))
		all = append(all, day...)
	}
	slices.SortStableFunc(all, func(a, b Tweet) int { return a.Time.Compare(b.Time) })
	return all
}

// Follows returns the real graph's edges, each as a follower and the account followed.
func Follows(t testing.TB) [][]string {
	t.Helper()
	return Rows(t, "follows.csv.gz")
}

// Rows returns the rows of a compressed CSV file in the outside data, without its header.
func Rows(t testing.TB, name string) [][]string {
	t.Helper()
	lines, err := csv.NewReader(gunzip(t, Shared(t, name))).ReadAll()
	Must(t, err)
	return lines[1:]
}

func gunzip(t testing.TB, name string) io.Reader {
	packed, err := os.ReadFile(name)
	Must(t, err)
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	Must(t, err)
	return unpacked
}
