package api

import (
	"net/http"
	"slices"

	"github.com/trendline/trendline/internal/dashboard"
	"github.com/trendline/trendline/timeline"
)

// audience is who may call a route. Server keys may call all.
type audience int

const (
	servers    audience = iota // the zero value, so that a route is closed unless it says otherwise
	moderators                 // a token with the claim that TRENDLINE_JWT_MODERATOR names
	owner                      // the user that the path names
	users                      // any user token
	anyone                     // no credentials
)

type route struct {
	method, path string
	who          audience
	handle       func(*call) error
	params       []string // the query parameters that it takes
	untimed      bool     // the handler sets its own time limit, in place of requestTimeout
	longRunning  bool     // the route is meant to take long, and is never logged as slow
}

const get, post, put, patch, del = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete

func (h *handlers) routes() []route {
	operations := []route{
		{method: get, path: "/healthz", who: anyone, handle: h.alive},
		{method: get, path: "/readyz", who: anyone, handle: h.ready},
		{method: get, path: "/metrics", handle: h.metrics()},
		{method: get, path: "/v1/status", handle: h.status},
		{method: get, path: "/debug/pprof/", handle: h.profileIndex},
		{method: get, path: "/debug/pprof/:name", handle: h.profile, params: profileParams, untimed: true, longRunning: true},
	}
	if h.settings.Role == "worker" {
		return operations
	}
	pages, item := adaptHandler(dashboard.Handler()), []string{"category", "item"}
	return slices.Concat(operations, h.timelineRoutes(), listRoutes(), []route{
		{method: get, path: "/", who: anyone, handle: pages},
		{method: get, path: "/assets/*file", who: anyone, handle: pages},
		{method: get, path: "/openapi.json", who: anyone, handle: openAPI},

		{method: post, path: "/v1/events", handle: h.events},
		{method: post, path: "/v1/events/retractions", handle: h.retractions},
		{method: get, path: "/v1/topk", who: users, handle: trendRead(h.topK), params: topKParams},
		{method: get, path: "/v1/trending", who: users, handle: trendRead(h.trends), params: trendsParams},
		{method: get, path: "/v1/history", who: users, handle: trendRead(h.history), params: historyParams},
		{method: get, path: "/v1/stories", who: users, handle: h.stories, params: storiesParams},
		{method: get, path: "/v1/categories", who: users, handle: h.categories},
		{method: get, path: "/v1/categories/:name", handle: h.getCategory},
		{method: put, path: "/v1/categories/:name", handle: h.putCategory},
		{method: del, path: "/v1/categories/:name", handle: h.removeCategory},
		{method: get, path: "/v1/blocklist", who: moderators, handle: blocklistRoute(h.blocklist), params: item},
		{method: put, path: "/v1/blocklist", who: moderators, handle: blocklistRoute(changeBlocklist(h.Engine.Block)), params: item},
		{method: del, path: "/v1/blocklist", who: moderators, handle: blocklistRoute(changeBlocklist(h.Engine.Unblock)), params: item},

		{method: get, path: "/v1/webhooks", handle: h.listWebhooks},
		{method: get, path: "/v1/webhooks/:name", handle: h.getWebhook},
		{method: put, path: "/v1/webhooks/:name", handle: h.putWebhook},
		{method: del, path: "/v1/webhooks/:name", handle: h.deleteWebhook},

		{method: post, path: "/v1/import/:kind", handle: h.importRows, params: importParams},
		{method: get, path: "/v1/export/:kind", handle: exportRows, params: exportParams, untimed: true, longRunning: true},
	})
}

func (h *handlers) timelineRoutes() []route {
	type service = timeline.Service
	var (
		// own is for the pages that are always read as the user in the path, and so take no viewer.
		own    = []string{"limit", "cursor"}
		one    = []string{viewerParam}
		many   = []string{"ids", viewerParam}
		list   = []string{"limit", "cursor", viewerParam}
		newest = []string{"limit", "cursor", "since_id", viewerParam}
	)
	return []route{
		{method: post, path: "/v1/tweets", who: users, handle: h.publish},
		{method: get, path: "/v1/tweets", who: users, handle: getTweets, params: many},
		{method: get, path: "/v1/tweets/:id", who: users, handle: getTweet, params: one},
		{method: patch, path: "/v1/tweets/:id", who: users, handle: editTweet},
		{method: del, path: "/v1/tweets/:id", who: users, handle: deleteTweet},
		{method: get, path: "/v1/tweets/:id/replies", who: users, handle: tweetList((*service).Replies), params: list},
		{method: get, path: "/v1/tweets/:id/thread", who: users, handle: thread, params: one},
		{method: get, path: "/v1/tweets/:id/likes", who: users, handle: userList((*service).Likers), params: list},
		{method: get, path: "/v1/tweets/:id/retweets", who: users, handle: userList((*service).Retweeters), params: list},
		{method: post, path: "/v1/tweets/:id/retweets", who: users, handle: h.retweet},
		{method: get, path: "/v1/search", who: users, handle: search, params: append([]string{"q"}, newest...)},

		{method: get, path: "/v1/users", who: users, handle: getProfiles, params: many},
		{method: get, path: "/v1/users/:id", who: users, handle: getProfile, params: one},
		{method: patch, path: "/v1/users/:id", who: owner, handle: patchProfile},
		{method: del, path: "/v1/users/:id", handle: h.eraseByDelete, untimed: true},
		{method: post, path: "/v1/users/:id/erasure", handle: h.erase, untimed: true},
		{method: put, path: "/v1/users/:id/suspension", who: moderators, handle: suspend},
		{method: del, path: "/v1/users/:id/suspension", who: moderators, handle: unsuspend},
		{method: get, path: "/v1/users/:id/tweets", who: users, handle: tweetList((*service).UserTweets), params: newest},
		{method: get, path: "/v1/users/:id/home", who: owner, handle: tweetList((*service).Home), params: []string{"limit", "cursor", "since_id", "collapse"}},
		{method: get, path: "/v1/users/:id/home/stream", who: owner, handle: h.stream, params: []string{"since_id", "events", tokenParam}, untimed: true, longRunning: true},
		{method: get, path: "/v1/users/:id/for-you", who: owner, handle: tweetList((*service).ForYou), params: own},
		{method: get, path: "/v1/users/:id/suggestions", who: owner, handle: suggestions, params: []string{"limit"}},
		{method: get, path: "/v1/users/:id/notifications", who: owner, handle: notifications, params: own},
		{method: post, path: "/v1/users/:id/notifications/read", who: owner, handle: markRead},

		{method: get, path: "/v1/users/:id/likes", who: users, handle: tweetList((*service).Likes), params: list},
		{method: put, path: "/v1/users/:id/likes/:tweet", who: owner, handle: like},
		{method: del, path: "/v1/users/:id/likes/:tweet", who: owner, handle: changePair((*service).Unlike, "tweet")},
		{method: get, path: "/v1/users/:id/bookmarks", who: owner, handle: tweetList((*service).Bookmarks), params: own},
		{method: put, path: "/v1/users/:id/bookmarks/:tweet", who: owner, handle: changePair((*service).Bookmark, "tweet")},
		{method: del, path: "/v1/users/:id/bookmarks/:tweet", who: owner, handle: changePair((*service).Unbookmark, "tweet")},

		{method: get, path: "/v1/users/:id/followers", who: users, handle: related(timeline.Followers), params: list},
		{method: put, path: "/v1/users/:id/followers/:follower", who: owner, handle: changePair((*service).AcceptFollower, "follower")},
		{method: del, path: "/v1/users/:id/followers/:follower", who: owner, handle: changePair((*service).RemoveFollower, "follower")},
		{method: get, path: "/v1/users/:id/requests", who: owner, handle: related(timeline.Requests), params: list},
		{method: get, path: "/v1/users/:id/following", who: users, handle: related(timeline.Follows), params: list},
		{method: put, path: "/v1/users/:id/following/:target", who: owner, handle: follow},
		{method: del, path: "/v1/users/:id/following/:target", who: owner, handle: changePair((*service).Unfollow, "target")},
		{method: get, path: "/v1/users/:id/mutes", who: owner, handle: related(timeline.Mutes), params: list},
		{method: put, path: "/v1/users/:id/mutes/:target", who: owner, handle: changePair((*service).Mute, "target")},
		{method: del, path: "/v1/users/:id/mutes/:target", who: owner, handle: changePair((*service).Unmute, "target")},
		{method: get, path: "/v1/users/:id/blocks", who: owner, handle: related(timeline.Blocks), params: list},
		{method: put, path: "/v1/users/:id/blocks/:target", who: owner, handle: changePair((*service).Block, "target")},
		{method: del, path: "/v1/users/:id/blocks/:target", who: owner, handle: changePair((*service).Unblock, "target")},

		{method: get, path: "/v1/users/:id/groups", who: users, handle: groupsOf, params: list},
		{method: get, path: "/v1/groups/:id", who: users, handle: getGroup, params: one},
		{method: put, path: "/v1/groups/:id", who: users, handle: putGroup},
		{method: del, path: "/v1/groups/:id", who: users, handle: deleteGroup},
		{method: get, path: "/v1/groups/:id/tweets", who: users, handle: tweetList((*service).GroupTweets), params: newest},
		{method: get, path: "/v1/groups/:id/members", who: users, handle: userList((*service).Members), params: list},
		{method: put, path: "/v1/groups/:id/members/:user", who: users, handle: changePair((*service).AddMember, "user")},
		{method: del, path: "/v1/groups/:id/members/:user", who: users, handle: changePair((*service).RemoveMember, "user")},
	}
}

// adaptHandler adapts an http.Handler to a route's handler.
func adaptHandler(handler http.Handler) func(*call) error {
	return func(c *call) error {
		handler.ServeHTTP(c.Writer, c.Request)
		return nil
	}
}
