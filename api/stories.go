package api

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/internal/story"
	"github.com/trendline/trendline/timeline"
)

// shownSamples is how many of a story's tweets a reply holds.
const shownSamples = 3

var storiesParams = []string{"limit", "window", scopeParam, viewerParam}

type storiesReply struct {
	Window     string            `json:"window"`
	Start      time.Time         `json:"start"`
	End        time.Time         `json:"end"`
	Stories    []storyReply      `json:"stories"`
	Stale      bool              `json:"stale,omitempty"`
	Rebuilding bool              `json:"rebuilding,omitempty"`
	Scope      map[string]string `json:"scope,omitempty"`
}

type storyReply struct {
	Rank      int              `json:"rank"`
	Title     string           `json:"title"`
	Terms     []string         `json:"terms"`
	Users     int64            `json:"users"`
	Score     float64          `json:"score"`
	StartedAt time.Time        `json:"started_at"`
	Tweets    []timeline.Tweet `json:"tweets"`
}

func (h *handlers) stories(c *call) error {
	if h.settings.Phrases == "off" {
		return fault.NotFound.New("there are no stories, because TRENDLINE_PHRASES is off")
	}
	limit, q := 10, story.Query{Scope: c.scope(), Public: c.caller.User != ""}
	if err := cmp.Or(optional(c, "limit", &limit, upTo(story.MaxStories)), optional(c, "window", &q.Window, wire.ParseDuration)); err != nil {
		return err
	}
	r, err := h.Stories.Find(c.withCaller(c.ctx), q)
	if err != nil {
		return err
	}
	stories := r.Stories[:min(limit, len(r.Stories))]
	visible, err := c.visibleSamples(stories)
	if err != nil {
		return err
	}
	reply := storiesReply{r.Window, r.Start, r.End, make([]storyReply, len(stories)), r.Stale, r.Rebuilding, r.Scope}
	for i, s := range stories {
		samples := []timeline.Tweet{}
		for _, id := range s.Tweets {
			if tweet, found := visible[id]; found && len(samples) < shownSamples {
				samples = append(samples, tweet)
			}
		}
		reply.Stories[i] = storyReply{i + 1, s.Title, s.Terms, s.Users, s.Score, s.StartedAt, samples}
	}
	return c.reply(http.StatusOK, reply)
}

// visibleSamples returns the stories' tweets as they are now, without those that the viewer may not see or has muted.
func (c *call) visibleSamples(stories []story.Story) (map[timeline.ID]timeline.Tweet, error) {
	var refs []string
	for _, s := range stories {
		for _, id := range s.Tweets {
			refs = append(refs, id.String())
		}
	}
	visible := map[timeline.ID]timeline.Tweet{}
	for some := range slices.Chunk(refs, maxLimit) {
		tweets, err := c.timelines().GetMany(c.ctx, some)
		if err != nil {
			return nil, err
		}
		muted, err := c.mutedAuthors(tweets)
		if err != nil {
			return nil, err
		}
		for _, tweet := range tweets {
			if !muted[tweet.UserID] {
				visible[tweet.ID] = tweet
			}
		}
	}
	return visible, nil
}

// mutedAuthors returns which of the tweets' authors the viewer has muted. Without a viewer it returns nil.
func (c *call) mutedAuthors(tweets []timeline.Tweet) (map[string]bool, error) {
	var authors []string
	for _, tweet := range tweets {
		if tweet.Viewer != nil {
			authors = append(authors, tweet.UserID)
		}
	}
	if len(authors) == 0 {
		return nil, nil
	}
	profiles, err := c.timelines().Profiles(c.ctx, authors)
	muted := map[string]bool{}
	for _, p := range profiles {
		muted[p.ID] = p.Viewer.Muted
	}
	return muted, err
}
