package rig

import (
	"fmt"
	"net/url"
	"slices"

	gocmp "github.com/google/go-cmp/cmp"
)

// notification is a notification without its actors. No run is long enough to split a group of them.
type notification struct {
	Type       string
	Tweet      int64
	Requester  string
	ActorCount int
}

// inbox returns a user's notifications, in no set order. One whose actors are all muted is left out.
func (l *ledger) inbox(user string) (notifications []notification) {
	actors := map[notification][]string{}
	add := func(n notification, actor string) {
		if actor != user {
			actors[n] = append(actors[n], actor)
		}
	}
	own := map[string]int64{}
	for id, t := range l.tweets {
		switch {
		case !l.live(t):
		case t.user == user:
			own[decimal(id)] = id
		case l.tweets[t.original].user == user:
			add(notification{Type: "retweet", Tweet: t.original}, t.user)
		case l.tweets[t.parent].user == user:
			add(notification{Type: "reply", Tweet: id}, t.user)
		}
	}
	for r, on := range l.relations {
		switch {
		case !on:
		case r.kind == "likes" && own[r.target] != 0:
			add(notification{Type: "like", Tweet: own[r.target]}, r.user)
		case r.kind == "following" && r.target == user:
			add(notification{Type: "follow"}, r.user)
		case r.kind == "requests" && r.target == user:
			add(notification{Type: "request", Requester: r.user}, r.user)
		}
	}
	for n, names := range actors {
		if n.ActorCount = len(names); slices.ContainsFunc(names, func(actor string) bool { return !l.mutes(user, actor) }) {
			notifications = append(notifications, n)
		}
	}
	return notifications
}

// CheckNotifications compares everyone's notifications with the model. Traffic must be stopped.
func (tr *Traffic) CheckNotifications(i *Instance) error {
	for _, user := range slices.Concat(tr.users, tr.hosts) {
		path := "/v1/users/" + user + "/notifications"
		listed := map[notification]int{}
		for query := "?limit=200"; query != ""; {
			var page struct {
				Notifications []struct {
					Type       string
					Tweet      tweetReply
					Actors     []string
					ActorCount int `json:"actor_count"`
				}
				NextCursor string `json:"next_cursor"`
			}
			if err := fetch(i, path+query, &page); err != nil {
				return err
			}
			for _, got := range page.Notifications {
				n := notification{Type: got.Type, Tweet: got.Tweet.ID, ActorCount: got.ActorCount}
				if n.Type == "request" {
					n.Requester = got.Actors[0]
				}
				listed[n]++
			}
			if query = ""; page.NextCursor != "" {
				query = "?limit=200&cursor=" + url.QueryEscape(page.NextCursor)
			}
		}
		want := map[notification]int{}
		for _, n := range tr.model.inbox(user) {
			want[n]++
		}
		if diff := gocmp.Diff(want, listed); diff != "" {
			return fmt.Errorf("%s differs (-model +server):\n%s", path, diff)
		}
	}
	return nil
}
