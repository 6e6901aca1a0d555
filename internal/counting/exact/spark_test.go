package exact

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trendline/trendline/trending"
)

func TestSparkFailuresAreExplained(t *testing.T) {
	h := newHistory(t, "")
	h.log(count(now, "x", 1))
	failing := filepath.Join(t.TempDir(), "spark-submit")
	script := "#!/bin/sh\necho \"$@\"; printf 'no such master\\033[2J\\n\\tat a.Frame\\n' >&2; exit 3\n"
	must(t, os.WriteFile(failing, []byte(script), 0o700))
	for program, words := range map[string][]string{
		failing + "-absent": {"cannot find Spark"},
		failing:             {"exit status 3", "--master yarn", "--conf a=b c", `no such master\x1b[2J`},
	} {
		c := h.counter(Options{Spark: &Spark{Submit: program, Master: "yarn", Conf: []string{"a=b c"}}})
		_, err := c.Top(t.Context(), trending.Query{Category: "video"})
		for _, word := range words {
			if err == nil || !strings.Contains(err.Error(), word) || strings.Contains(err.Error(), "a.Frame") {
				t.Errorf("want %q and no stack frame, got %v", word, err)
			}
		}
	}
}
