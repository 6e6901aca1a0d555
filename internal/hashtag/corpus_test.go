package hashtag

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/trendline/trendline/internal/testserver"
)

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// distinct returns what Extract makes of these spellings.
func distinct(spellings []string) []Tag {
	var tags []Tag
	for _, s := range spellings {
		if !slices.ContainsFunc(tags, func(tag Tag) bool { return tag.Key == Fold(s) }) {
			tags = append(tags, Tag{Fold(s), s})
		}
	}
	return tags
}

func TestTwitterConformance(t *testing.T) {
	type examples []struct {
		Description, Text string
		Expected          []string
	}
	var file struct {
		Tests struct {
			Hashtags examples
			Astral   examples `yaml:"hashtags_from_astral"`
		}
	}
	if err := yaml.Unmarshal(read(t, testserver.Shared(t, "hashtags/twitter-text-extract.yml")), &file); err != nil {
		t.Fatal(err)
	}
	all := slices.Concat(file.Tests.Hashtags, file.Tests.Astral)
	if len(all) != 68 {
		t.Fatalf("read %d cases, want 68", len(all))
	}
	for _, c := range all {
		if got, want := Extract(c.Text), distinct(c.Expected); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", c.Description, got, want)
		}
	}
}

func TestTagsThatTwitterFound(t *testing.T) {
	n := 0
	for line := range bytes.Lines(read(t, testserver.Shared(t, "hashtags/india.jsonl"))) {
		n++
		var tweet struct {
			Text     string
			Hashtags []string
		}
		if err := json.Unmarshal(line, &tweet); err != nil {
			t.Fatal(err)
		}
		got, want := Extract(tweet.Text), distinct(tweet.Hashtags)
		if !slices.EqualFunc(got, want, func(a, b Tag) bool { return a.Key == b.Key }) {
			t.Errorf("line %d: got %q, want %q", n, got, want)
		}
	}
	if n != 1427 {
		t.Errorf("read %d tweets, want 1427", n)
	}
}

func TestCountsOfEightDays(t *testing.T) {
	counts := map[string]int{}
	for _, tweet := range testserver.Tweets(t) {
		for _, key := range keys(tweet.Text) {
			counts[key]++
		}
	}
	for key, want := range map[string]int{"covid19": 781, "vpdebate": 485, "heroesact": 327, "vote": 168, "nhpolitics": 160} {
		if counts[key] != want {
			t.Errorf("%s: %d, want %d", key, counts[key], want)
		}
	}
}
