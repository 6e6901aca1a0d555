package private

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
)

func withParam(path, name, value string) string {
	if strings.Contains(path, "?") {
		return path + "&" + name + "=" + url.QueryEscape(value)
	}
	return path + "?" + name + "=" + url.QueryEscape(value)
}

// check makes a read as a user, by a token or by a server key, and returns the entries of its list.
func (tr *trial) check(user string, r read) []any {
	req := request{to: tr.either(tr.rng), user: user, method: get, path: r.path}
	if user != operator && tr.oneIn(4) {
		if req.user = operator; !r.owned {
			req.path = withParam(r.path, "viewer", user)
		}
	}
	switch {
	case r.forbidden:
		tr.ask(req, forbidden)
	case r.field != "":
		return tr.checkPages(req, r)
	case r.body != nil:
		tr.equal(req, tr.ask(req, ok), r.body)
	default:
		tr.ask(req, notFound)
	}
	return nil
}

// checkPages reads a list in small pages that grow, from either instance. Only a search may have a short page before its end.
func (tr *trial) checkPages(req request, r read) []any {
	all, path := []any{}, req.path
	for cursor, more := "", true; more; {
		limit := 1 + tr.rng.IntN(4+2*len(all))%200
		if req.to, req.path = tr.either(tr.rng), withParam(path, "limit", fmt.Sprint(limit)); cursor != "" {
			req.path = withParam(req.path, "cursor", cursor)
		}
		page, want := tr.ask(req, ok), object{r.field: opaque{}, "next_cursor": opaque{}}
		maps.Copy(want, r.body)
		tr.equal(req, page, want)
		entries, _ := page[r.field].([]any)
		short := len(entries) != limit
		if cursor != "" && len(entries) == 0 && !strings.HasPrefix(path, "/v1/search") {
			tr.t.Fatalf("%q: %s: the cursor led to an empty page", req.user, req.path)
		}
		all = append(all, entries...)
		if cursor, more = page["next_cursor"].(string); len(entries) > limit || (more && short && !strings.HasPrefix(path, "/v1/search")) {
			tr.t.Fatalf("%q: %s: a page of %d", req.user, req.path, len(entries))
		}
		more = more && len(all) <= len(r.list)
	}
	tr.equal(req, all, r.list)
	return all
}

func (tr *trial) ask(req request, want outcome) object {
	_, reply, err := tr.send(req, want)
	tr.must(err)
	return reply
}

func (tr *trial) equal(req request, got, want any) {
	if err := differ(got, want); err != nil {
		tr.t.Fatalf("%q: %s %s: %v", req.user, req.method, req.path, err)
	}
}

// reads returns a user's reads about some users and tweets, and about the rest.
func (tr *trial) reads(user string, people []string, tweets []label) []lazy {
	m := tr.model
	reads := m.wideReads(user, pick(tr.rng, words), pick(tr.rng, tags), tr.user())
	if user != operator {
		reads = append(reads, m.ownReads(user)...)
		reads = append(reads, m.listReads(user)...)
	}
	for _, id := range people {
		reads = append(reads, m.userReads(user, id)...)
	}
	for _, l := range tweets {
		reads = append(reads, m.tweetReads(user, l)...)
	}
	for _, id := range groupIDs {
		reads = append(reads, m.groupReads(user, id)...)
	}
	return reads
}

// spotCheck reads a home and a little else. It does not wait for the instances to settle.
func (tr *trial) spotCheck() {
	user := tr.user()
	tr.check(user, tr.model.homeRead(user, "", tr.model.home(user)))
	tr.checkDiscovery(user, false)
	user = tr.user()
	tr.check(user, pick(tr.rng, tr.reads(user, []string{tr.user()}, []label{tr.target(operator), tr.target(operator)}))())
}

// checkEverything reads every route as every user, and as the operator. The routes about one
// tweet are read for some: those with the most likes, retweets and replies, and a few others.
func (tr *trial) checkEverything() {
	m := tr.model
	tweets := []label{
		tr.most(func(l label) int { return len(m.likers[l]) }),
		tr.most(func(l label) int { return m.count(func(t tweet) bool { return t.original == l }) }),
		tr.most(func(l label) int { return m.count(func(t tweet) bool { return t.parent == l }) }),
		tr.most(func(l label) int { return len(m.chain(l)) }),
	}
	for _, user := range append([]string{operator}, users...) {
		others := []label{tr.target(user), tr.anyTweet(func(l label) bool { return !m.sees(viewer{user: user}, l) }),
			tr.anyTweet(func(l label) bool { return !m.live(l) && m.count(func(t tweet) bool { return t.parent == l }) > 0 })}
		for _, r := range tr.reads(user, users, slices.Concat(tweets, others)) {
			tr.check(user, r())
		}
	}
	tr.must(tr.settle())
	for _, user := range users {
		tr.check(user, m.inboxRead(user))
		tr.checkDiscovery(user, true)
	}
	tr.checkTrends()
}

func (tr *trial) most(measure func(label) int) label {
	all := where(slices.Sorted(maps.Keys(tr.model.tweets)), tr.model.live)
	return slices.MaxFunc(reversed(all), func(a, b label) int { return measure(a) - measure(b) })
}

// readInbox checks a user's notifications, and marks some or all of them as read.
func (tr *trial) readInbox(user string) {
	tr.must(tr.settle())
	got, all := tr.check(user, tr.model.inboxRead(user)), tr.model.notifications(user)
	body, acts := object{}, len(tr.model.inboxes[user])
	if len(all) > 0 && !tr.oneIn(3) {
		i := tr.rng.IntN(len(all))
		body["up_to"], acts = got[i].(object)["id"], all[i].last+1
	}
	tr.do(action{user: user, method: post, path: userPath(user) + "/notifications/read", body: body, change: func(m *model) outcome {
		m.alter(user, func(p *person) { p.read = max(p.read, acts) })
		return done
	}})
	tr.check(user, tr.model.inboxRead(user))
}
