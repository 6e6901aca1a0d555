package demo

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

// viewer is the user who follows the most others. The dashboard opens as them.
const viewer = "demo_otter"

// friendsOfViewer is how many of the first users the viewer is sure to follow, or to be.
const friendsOfViewer = 13

// users are in order of popularity.
var users = []string{
	viewer, "demo_heron", "demo_beaver", "demo_quokka", "demo_fennec", "demo_tanuki", "demo_puffin", "demo_axolotl",
	"demo_ibex", "demo_lynx", "demo_gecko", "demo_marmot", "demo_narwhal", "demo_okapi", "demo_pangolin", "demo_raven",
	"demo_sloth", "demo_wombat", "demo_yak", "demo_zebra", "demo_capybara", "demo_dormouse", "demo_egret", "demo_jackdaw",
}

type follow struct {
	UserID  string `json:"user_id"`
	Follows string `json:"follows"`
}

type media struct {
	URL  string `json:"url"`
	Type string `json:"type"`
	Alt  string `json:"alt"`
}

type tweet struct {
	UserID     string    `json:"user_id"`
	Text       string    `json:"text,omitempty"`
	Media      []media   `json:"media,omitempty"`
	ExternalID string    `json:"external_id,omitempty"`
	RetweetOf  string    `json:"retweet_of,omitempty"`
	ReplyTo    string    `json:"reply_to,omitempty"`
	QuoteOf    string    `json:"quote_of,omitempty"`
	Group      string    `json:"group,omitempty"`
	Visibility string    `json:"visibility,omitempty"`
	CreatedAt  time.Time `json:"created_at,omitzero"`
}

// A socialGenerator generates follows and tweets.
type socialGenerator struct {
	random                 *rand.Rand
	firstBurst             time.Time
	everyday, burst, reply []line // what is left of each shuffled deck
}

func (s *socialGenerator) follows() []follow {
	var follows []follow
	for _, user := range users {
		for place, other := range users {
			chance := 2.5 / float64(place+3)
			// The latecomers follow the viewer in the opening scene.
			late := other == viewer && slices.Contains(latecomers, user)
			if other != user && !late && (user == viewer && place < friendsOfViewer || s.random.Float64() < chance) {
				follows = append(follows, follow{user, other})
			}
		}
	}
	return follows
}

// author picks a user, the popular ones more often.
func (s *socialGenerator) author() string {
	return users[min(s.random.IntN(len(users)), s.random.IntN(len(users)))]
}

// deal takes a line off a deck, so that none repeats until all were used.
func (s *socialGenerator) deal(deck *[]line, lines []line) line {
	if len(*deck) == 0 {
		for _, i := range s.random.Perm(len(lines)) {
			*deck = append(*deck, lines[i])
		}
	}
	next := (*deck)[0]
	*deck = (*deck)[1:]
	return next
}

// other picks anyone but the viewer, whose part is played by whoever tries the dashboard.
func (s *socialGenerator) other() string { return s.pick(users[1:]) }

// tweet returns something that was said at a time.
func (s *socialGenerator) tweet(at time.Time) tweet {
	if since := at.Sub(s.firstBurst); hashtags.burstRate(0, since) > 1 && s.random.IntN(4) == 0 {
		return s.deal(&s.burst, burstLines[hashtags.turn(since)]).by(s.other())
	}
	return s.deal(&s.everyday, everydayLines).by(s.other())
}

// past returns the tweets and retweets of the hour before now, oldest first.
func (s *socialGenerator) past(now time.Time) []tweet {
	const count, apart = 60, time.Minute
	var tweets []tweet
	for i := range count {
		at := now.Add(-time.Duration(count-i) * apart).UTC()
		t := s.deal(&s.everyday, everydayLines).by(s.author())
		t.CreatedAt, t.ExternalID = at, fmt.Sprintf("demo-%d-%d", now.UnixMilli(), i)
		tweets = append(tweets, t)
		if i%4 != 0 {
			continue
		}
		for n, fan := range s.random.Perm(len(users))[:1+s.random.IntN(4)] {
			if users[fan] != t.UserID {
				later := at.Add(time.Duration(s.random.Int64N(int64(now.Sub(at) - apart/2))))
				id := fmt.Sprintf("%s-%d", t.ExternalID, n)
				tweets = append(tweets, tweet{UserID: users[fan], RetweetOf: "ext:" + t.ExternalID, ExternalID: id, CreatedAt: later.Add(time.Second)})
			}
		}
	}
	return tweets
}
