package config

import (
	"os"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func TestDefaultsIgnoreTheEnvironment(t *testing.T) {
	t.Setenv("TRENDLINE_REDIS_URL", "redis://127.0.0.1:1")
	if s := Defaults(); s.RedisURL != "" || s.RateLimitRead.Rate != 600 || s.Check() != nil {
		t.Fatalf("got %+v, %v", s, s.Check())
	}
}

func TestCheckNamesTheSetting(t *testing.T) {
	for want, spoil := range map[string]func(*Settings){
		"TRENDLINE_API_KEYS":     func(s *Settings) { s.Addr = ":8080" },
		"TRENDLINE_ADDR":         func(s *Settings) { s.Addr = "8080" },
		"TRENDLINE_TLS_KEY":      func(s *Settings) { s.TLSCert = "cert.pem" },
		"TRENDLINE_REDIS_URL":    func(s *Settings) { s.Role = "api" },
		"TRENDLINE_REDIS_PREFIX": func(s *Settings) { s.RedisPrefix = "{a}" },
		"TRENDLINE_ARCHIVE_URL":  func(s *Settings) { s.ArchiveURL = "s3:/bucket" },
		"TRENDLINE_SKETCH_DEPTH": func(s *Settings) { s.SketchDepth = 0 },
	} {
		s := Defaults()
		spoil(&s)
		if err := s.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEverySettingIsDocumentedWithItsDefault(t *testing.T) {
	page, err := os.ReadFile("../../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := 0
	for _, table := range []any{&Settings{}, &Client{}} {
		for _, flag := range kong.Must(table, kong.NoDefaultHelp()).Model.Flags {
			name := "TRENDLINE_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
			if len(flag.Envs) != 1 || flag.Envs[0] != name {
				t.Errorf("--%s has the variables %v, want %s", flag.Name, flag.Envs, name)
			}
			row := "| `" + name + "` | " + strings.ReplaceAll("`"+flag.Default+"` ", "`` ", "") + "|"
			if rows++; !strings.Contains(string(page), row) {
				t.Errorf("docs/settings.md lacks the row\n%s %s |", row, flag.Help)
			}
		}
	}
	if got := strings.Count(string(page), "\n| `TRENDLINE_"); got != rows {
		t.Errorf("docs/settings.md has %d settings, and the code %d", got, rows)
	}
}
