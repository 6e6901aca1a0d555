package compat

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/test/internal/rig"
)

// exportKinds are in the order in which to import them, which a fixture keeps in its files' names.
var exportKinds = []string{"users", "groups", "members", "follows", "requests", "mutes", "blocks", "tweets", "likes", "bookmarks", "lists", "tags"}

// exportsOf returns a fixture's exports in order.
func exportsOf(dir string) []string {
	files, _ := filepath.Glob(filepath.Join(dir, "exports", "*.jsonl"))
	return files
}

func kindOf(file string) string {
	_, kind, _ := strings.Cut(strings.TrimSuffix(filepath.Base(file), ".jsonl"), "-")
	return kind
}

func decodeLines(t *testing.T, text []byte) (rows []any) {
	t.Helper()
	for line := range strings.Lines(string(text)) {
		var row any
		testserver.Must(t, json.Unmarshal([]byte(line), &row))
		rows = append(rows, row)
	}
	return rows
}

// wantExports checks that an instance exports a fixture's rows and no others, in any order.
func wantExports(t *testing.T, i instance, dir string) {
	t.Helper()
	for _, file := range exportsOf(dir) {
		text, err := os.ReadFile(file)
		testserver.Must(t, err)
		reply := i.Do(rig.Request{Method: "GET", Path: "/v1/export/" + kindOf(file)})
		got, want := decodeLines(t, reply.Body), decodeLines(t, text)
		if len(want) == 0 || len(got) != len(want) {
			t.Errorf("%s has %d rows, and the export now %d: %s", file, len(want), len(got), reply)
		}
		for _, row := range want {
			if !slices.ContainsFunc(got, func(other any) bool { return covers(other, row) }) {
				t.Errorf("the export of %s lacks %v", kindOf(file), row)
			}
		}
	}
}

func TestExportsOfAFixtureImportWhole(t *testing.T) {
	eachFixture(t, "exports", func(t *testing.T, dir string, want record) {
		site := otherSite(t, dir)
		site.Now = startingAt(want.Now)
		i := startLocal(t, site, "all")
		for _, file := range exportsOf(dir) {
			runCommand(t, "import", kindOf(file), file, "--url", i.URL, "--api-key", localKey)
		}
		settle(t, i)
		wantExports(t, i, dir)
		replay(t, i, slices.DeleteFunc(want.Reads, func(e exchange) bool { return !e.Exported }))
	})
}
