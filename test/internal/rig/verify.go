package rig

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/trendline/trendline/internal/counting/exact"
	"github.com/trendline/trendline/internal/testserver"
)

// Verify stops the traffic, and checks that every instance agrees with the
// model. It logs how long that took after since, the end of the fault.
func (tr *Traffic) Verify(since time.Time) {
	t := tr.site.t
	t.Helper()
	tr.Stop()
	serving := tr.site.serving()
	if len(serving) == 0 {
		t.Fatal("no instance serves")
	}
	onEach := func(check func(*Instance) error) time.Duration {
		t.Helper()
		for _, i := range serving {
			tr.Until(func() error { return check(i) })
		}
		return time.Since(since).Round(100 * time.Millisecond)
	}
	timelines := func(i *Instance) error { // A wrong timeline fails the test at once; only a 503 is retried.
		err := tr.CheckTimelines(i)
		if _, unanswered := err.(unansweredError); !unanswered { //nolint:errorlint // never wrapped
			testserver.Must(t, err)
		}
		return err
	}
	onEach(timelines)
	lastHour := onEach(func(i *Instance) error { return tr.CheckCounts(i, "window=1h") })
	week := onEach(func(i *Instance) error { return tr.CheckCounts(i, "window=7d") })
	// Reads merge what fan-out has yet to deliver, which could hide a damaged cache.
	cached := onEach(tr.checkCached)
	onEach(timelines)
	if exact.Available {
		tr.Until(func() error { return tr.CheckCounts(serving[0], "window=7d&exact=true") })
	}
	onEach(tr.CheckNotifications)
	tr.Until(tr.CheckStream)
	t.Logf("%d tweets, %d events, %d retries; whole again within: the last hour %v, the week %v, cached timelines %v",
		len(tr.model.tweets), len(tr.model.events), tr.Retries(), lastHour, week, cached)
}

// unansweredError is a 503, which a connection that the fault broke can still cause.
type unansweredError struct{ error }

// CheckTimelines compares every home and user timeline and the group's, paged to
// its end, and every profile with the model. Traffic must be stopped.
func (tr *Traffic) CheckTimelines(i *Instance) error {
	l := &tr.model.ledger
	counts := l.responses()
	for _, user := range slices.Concat(tr.users, tr.hosts) {
		own := l.list(func(t tweet) bool { return t.user == user })
		err := cmp.Or(
			l.checkList(i, "/v1/users/"+user+"/tweets", own, counts),
			l.checkList(i, "/v1/users/"+user+"/home", l.list(func(t tweet) bool { return l.inHome(user, t) }), counts),
			l.checkProfile(i, user, len(own)))
		if err != nil {
			return err
		}
	}
	return l.checkList(i, "/v1/groups/"+groupName+"/tweets", l.list(func(t tweet) bool { return t.grouped }), counts)
}

func fetch(i *Instance, path string, value any) error {
	reply := i.Get(path)
	err := reply.Decode(value)
	if err != nil {
		if err = fmt.Errorf("GET %s: %w", path, err); reply.retryable() {
			return unansweredError{err}
		}
	}
	return err
}

func (l *ledger) checkList(i *Instance, path string, want []int64, counts map[string]responses) error {
	var got []int64
	for query := "?limit=25"; query != ""; { // The first page comes from the cache, and the second crosses its end.
		var page pageReply
		if err := fetch(i, path+query, &page); err != nil {
			return err
		}
		for _, t := range page.Tweets {
			known := l.tweets[t.ID]
			if t.UserID != known.user || (known.original == 0 && (t.Text != known.text || t.responses != counts[decimal(t.ID)])) {
				return fmt.Errorf("%s has %+v, but the model has %+v with %+v", path, t, known, counts[decimal(t.ID)])
			}
		}
		if got, query = append(got, page.ids()...), ""; page.NextCursor != "" && len(got) <= len(want) {
			query = "?limit=200&cursor=" + url.QueryEscape(page.NextCursor)
		}
	}
	if !slices.Equal(want, got) {
		return fmt.Errorf("%s differs (-model +server):\n%s", path, gocmp.Diff(want, got))
	}
	return nil
}

func (l *ledger) checkProfile(i *Instance, user string, tweets int) error {
	type profile struct {
		Followers, Following, Tweets int
		Protected                    bool
	}
	got, want := profile{}, profile{Tweets: tweets, Protected: l.relations[protection(user)]}
	for r, on := range l.relations {
		if on && r.kind == "following" && r.user == user {
			want.Following++
		}
		if on && r.kind == "following" && r.target == user {
			want.Followers++
		}
	}
	err := fetch(i, "/v1/users/"+user, &got)
	return cmp.Or(err, Want(got == want, "%s's profile is %+v, want %+v", user, got, want))
}

// CheckCounts compares each category's top-K with the model. All items fit in a
// bucket, so the bounds must meet. Traffic must be stopped.
func (tr *Traffic) CheckCounts(i *Instance, query string) error {
	for _, category := range append([]string{"hashtag", "retweet"}, eventCategories...) {
		path := "/v1/topk?k=2000&category=" + category + "&" + query
		var top topReply
		if err := fetch(i, path, &top); err != nil {
			return err
		}
		got := map[string]int64{}
		for _, listed := range top.Items {
			got[listed.Key] = listed.ApproxCount
			top.Exact = top.Exact && listed.MaxCount == listed.ApproxCount
		}
		if top.Stale || top.Rebuilding || !top.Exact || top.MaxUnlisted != 0 {
			return fmt.Errorf("%s is not whole and exact: %+v", path, top)
		}
		if top.End.Sub(top.Start) < time.Hour || time.Since(top.End) > time.Minute {
			return fmt.Errorf("%s covers only %v to %v", path, top.Start, top.End)
		}
		if diff := gocmp.Diff(tr.model.counts(category, top.Start, top.End), got); diff != "" {
			return fmt.Errorf("%s differs (-model +server):\n%s", path, diff)
		}
	}
	return nil
}

// checkCached returns an error until fan-out has caught up and home pages come from Redis again.
func (tr *Traffic) checkCached(i *Instance) error {
	if pending := i.Metric("trendline_fanout_pending_changes"); pending > 0 {
		return fmt.Errorf("%v changes wait for fan-out", pending)
	}
	before := i.Metric("trendline_timeline_cache_hits_total")
	for _, user := range tr.users {
		i.Get("/v1/users/" + user + "/home?limit=1")
	}
	hits := int(i.Metric("trendline_timeline_cache_hits_total") - before)
	return Want(hits == len(tr.users), "only %d of %d homes came from the cache", hits, len(tr.users))
}

// CheckStream reports a live tweet that the event stream has not delivered.
func (tr *Traffic) CheckStream() error {
	missed := tr.model.list(func(t tweet) bool { return !t.hosted && !tr.listener.has(t.id) })
	return Want(len(missed) == 0, "the stream missed %d tweets: %d", len(missed), missed[:min(len(missed), 10)])
}
