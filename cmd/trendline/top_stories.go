package main

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/platform/printable"
	"github.com/trendline/trendline/internal/story"
	"github.com/trendline/trendline/trending"
)

// sampleRunes is how much of a story's first tweet is shown.
const sampleRunes = 160

// storyList is the part of the server's reply that is shown.
type storyList struct {
	Start, End        time.Time
	Scope             map[string]string
	Stale, Rebuilding bool
	Stories           []struct {
		Rank      int
		Title     string
		Terms     []string
		Users     int64
		StartedAt time.Time `json:"started_at"`
		Tweets    []struct {
			UserID string `json:"user_id"`
			Text   string
		}
	}
}

// storyParams returns the query of /v1/stories, or names a flag that stories do not take.
func (c *topCmd) storyParams() (url.Values, error) {
	if c.Category != trending.Hashtag || c.By != string(trending.ByCount) || c.Exact || c.HalfLife != 0 || !time.Time(c.Start).IsZero() || !time.Time(c.End).IsZero() {
		return nil, errors.New("--stories: goes with -k, --window and --scope, but not with --category, --by, --half-life, --start, --end or --exact")
	}
	if c.K < 1 || c.K > story.MaxStories {
		return nil, fmt.Errorf("-k: must be from 1 to %d for stories", story.MaxStories)
	}
	params := c.params(c.By)
	for _, name := range []string{"category", "k", "by"} {
		params.Del(name)
	}
	params.Set("limit", strconv.Itoa(c.K))
	return params, nil
}

// storyText lays out stories, each with its terms and its most typical tweet.
func storyText(list *storyList) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s, %s\n", printable.String(title("stories", list.Scope)), timeRange(list.Start, list.End))
	for _, s := range list.Stories {
		b.WriteString(grouped.Sprintf("%4d  %s  (%d people, since %s)\n", s.Rank, printable.String(s.Title), s.Users, s.StartedAt.UTC().Format("15:04")))
		fmt.Fprintf(&b, "      %s\n", printable.String(strings.Join(s.Terms, " · ")))
		if len(s.Tweets) > 0 {
			text := []rune(strings.Join(strings.Fields(s.Tweets[0].Text), " "))
			if len(text) > sampleRunes {
				text = append(text[:sampleRunes], '…')
			}
			fmt.Fprintf(&b, "      @%s: %s\n", printable.String(s.Tweets[0].UserID), printable.String(string(text)))
		}
	}
	if len(list.Stories) == 0 {
		b.WriteString("No stories. One takes several people who write about something new, in their own words.\n")
	}
	return b.String() + warnings(list.Stale, list.Rebuilding)
}
