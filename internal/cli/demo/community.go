package demo

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const club = "demo_swim_club"

// The viewer owns the public group, and is a member of the private one.
var groups = []group{
	{
		ID: club, Name: "Dawn Swim Club", Owner: viewer, lines: clubLines,
		members: []string{viewer, "demo_heron", "demo_beaver", "demo_puffin", "demo_axolotl", "demo_narwhal", "demo_capybara"},
	},
	{
		ID: "demo_party", Name: "Surprise Party", Owner: "demo_fennec", Private: true, lines: partyLines,
		members: []string{"demo_fennec", viewer, "demo_lynx", "demo_tanuki"},
	},
}

type profile struct {
	UserID    string            `json:"user_id,omitempty"`
	Name      string            `json:"name"`
	Metadata  map[string]string `json:"metadata"`
	Protected bool              `json:"protected,omitempty"`
}

type group struct {
	ID      string `json:"group"`
	Name    string `json:"name"`
	Owner   string `json:"owner"`
	Private bool   `json:"private"`

	members, lines []string
}

type member struct {
	UserID string `json:"user_id"`
	Group  string `json:"member_of"`
}

type like struct {
	UserID    string    `json:"user_id"`
	Tweet     string    `json:"tweet"`
	Emoji     string    `json:"emoji,omitempty"`
	CreatedAt time.Time `json:"created_at"`
}

// profiles names each user after their animal, as in Olive Otter.
func profiles() (all []profile) {
	for i, user := range users {
		animal := strings.TrimPrefix(user, "demo_")
		all = append(all, profile{UserID: user, Name: firstNames[i] + " " + strings.ToUpper(animal[:1]) + animal[1:], Metadata: bio(bios[i])})
	}
	return all
}

// bio returns the metadata that the dashboard shows under a user's name.
func bio(text string) map[string]string { return map[string]string{"bio": text} }

func members() (all []member) {
	for _, g := range groups {
		for _, user := range g.members {
			all = append(all, member{user, g.ID})
		}
	}
	return all
}

// audience returns those who may reply to a tweet or like it.
func audience(t tweet) []string {
	if i := slices.IndexFunc(groups, func(g group) bool { return g.ID == t.Group }); i >= 0 {
		return groups[i].members
	}
	return users
}

// groupTweets returns what the groups' members said in the hour before now.
func (s *socialGenerator) groupTweets(now time.Time) (tweets []tweet) {
	for _, g := range groups {
		for i, text := range g.lines {
			at := now.Add(-time.Duration(len(g.lines)-i) * 7 * time.Minute).UTC()
			tweets = append(tweets, tweet{UserID: s.pick(g.members), Text: text, Group: g.ID, ExternalID: fmt.Sprintf("demo-%d-%s-%d", now.UnixMilli(), g.ID, i), CreatedAt: at})
		}
	}
	return tweets
}

// replies returns short threads under some of the tweets, each reply after its parent.
func (s *socialGenerator) replies(tweets []tweet, now time.Time) (replies []tweet) {
	for _, parent := range tweets {
		for parent.RetweetOf == "" && s.random.IntN(3) == 0 {
			reply := tweet{
				UserID: s.pick(audience(parent)), Text: s.deal(&s.reply, replyLines).text, Group: parent.Group, ReplyTo: "ext:" + parent.ExternalID,
				ExternalID: parent.ExternalID + "-r", CreatedAt: s.soonAfter(parent.CreatedAt, now),
			}
			replies, parent = append(replies, reply), reply
		}
	}
	return replies
}

// likes returns a few likes for most of the tweets, some of them with an emoji.
func (s *socialGenerator) likes(tweets []tweet, now time.Time) (likes []like) {
	for _, t := range tweets {
		fans, most := audience(t), 10
		if t.ReplyTo != "" {
			most = 3
		}
		for _, fan := range s.random.Perm(len(fans))[:s.random.IntN(min(most, len(fans)))] {
			if t.RetweetOf == "" && fans[fan] != t.UserID {
				likes = append(likes, like{fans[fan], "ext:" + t.ExternalID, s.pick(emoji), s.soonAfter(t.CreatedAt, now)})
			}
		}
	}
	return likes
}

func (s *socialGenerator) pick(from []string) string { return from[s.random.IntN(len(from))] }

// soonAfter returns a time in the first half of the span from at to now.
func (s *socialGenerator) soonAfter(at, now time.Time) time.Time {
	return at.Add(time.Duration(float64(now.Sub(at)) * (0.1 + 0.4*s.random.Float64())))
}
