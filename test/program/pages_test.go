//go:build release

package program

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
)

// TestReleaseREADME runs the README's commands. The README shows only a part of each result.
func TestReleaseREADME(t *testing.T) {
	term := &terminal{t: t, dir: testserver.Root(), matches: strings.Contains}
	for _, s := range stepsOf(t, "README.md") {
		switch {
		case strings.HasPrefix(s.command, "make run"):
			in := serve(t, term.dir, []string{"TRENDLINE_DATA_DIR=" + t.TempDir()}, "make", "run")
			term.env, term.addresses = []string{"TRENDLINE_URL=" + in.url}, strings.NewReplacer("localhost:8080", in.url)
		case strings.HasPrefix(s.command, "make test"): // .ci/run runs that one.
		case term.addresses == nil:
			t.Fatalf("the README runs %q before it starts the server", s.command)
		default:
			term.run(s)
		}
	}
	if term.checked < 3 {
		t.Fatalf("the README shows %d results; a tweet, a timeline and a trend are three", term.checked)
	}
}

// TestReleaseGuides follows each guide in an empty folder. A guide shows each result whole.
func TestReleaseGuides(t *testing.T) {
	for _, guide := range []string{"guide-community.md", "guide-shop.md"} {
		t.Run(guide, func(t *testing.T) {
			t.Parallel()
			server := fmt.Sprint("127.0.0.1:", testserver.ReservePort(t))
			receiver := fmt.Sprint("127.0.0.1:", testserver.ReservePort(t))
			term := &terminal{
				t: t, dir: t.TempDir(),
				env: []string{
					"PATH=" + filepath.Dir(servertest.Binary(t)) + ":" + os.Getenv("PATH"),
					"TRENDLINE_ADDR=" + server, "TRENDLINE_URL=http://" + server,
				},
				addresses: strings.NewReplacer("localhost:8080", server, "localhost:9000", receiver),
				matches:   func(output, shown string) bool { return output == shown },
			}
			succeed(t, term.dir, nil, "jq", "--version") // Without jq, the first result would be awaited in vain.

			// The shop's guide tells its reader to save this program.
			program := term.addresses.Replace(testserver.CodeBlock(t, "webhooks.md", "package main"))
			must(t, os.WriteFile(filepath.Join(term.dir, "receiver.go"), []byte(program), 0o600))

			for _, s := range stepsOf(t, filepath.Join("docs", guide)) {
				term.run(s)
			}
			if term.checked == 0 {
				t.Fatal("the guide shows no result")
			}
		})
	}
}
