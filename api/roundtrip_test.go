package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/testserver"
)

var exportKinds = []string{"users", "groups", "members", "follows", "requests", "mutes", "blocks", "tweets", "likes", "bookmarks", "lists", "tags"}

func TestAnExportGivesEveryUserTheSameReadsOnAnotherStore(t *testing.T) {
	testserver.Long(t)
	t.Parallel()
	testserver.EachStore(t, func(t *testing.T, database string) {
		other := ""
		if !strings.HasPrefix(database, "postgres") {
			other = testserver.PostgresURL(t)
		}
		from, to := newScene(t, database), newScene(t, other)
		from.play(community)
		to.clock.Advance(time.Minute)
		export := func(s scene, kind string) string {
			lines := strings.Lines(string(s.as("key").want(200, "GET /v1/export/"+kind, "").raw))
			return strings.Join(slices.Sorted(lines), "")
		}
		for _, kind := range exportKinds {
			body := string(from.as("key").want(200, "GET /v1/export/"+kind, "").raw)
			rows := strings.Count(body, "\n")
			equal(t, kind+" has rows", rows > 0, true)
			send := func(query string) reply { return to.as("key").want(200, "POST /v1/import/"+kind+query, body) }
			before := export(to, kind)
			equal(t, kind+" in a dry run", bulkOutcome(send("?dry_run=true")), fmt.Sprint(rows, " 0"))
			equal(t, kind+" after a dry run", export(to, kind), before)
			equal(t, kind+" refused", fmt.Sprint(send("").at("errors")), "[]")
			equal(t, kind+" imported again", bulkOutcome(send("")), fmt.Sprint("0 ", rows))
		}
		for _, kind := range exportKinds {
			equal(t, kind+" exported again", export(to, kind), export(from, kind))
		}
		from.sync()
		to.sync()
		for _, who := range append([]string{"key"}, communityUsers...) {
			before, after := from.as(who), to.as(who)
			for _, line := range from.everyRead() {
				if strings.HasSuffix(line.route, "/notifications") {
					equal(t, "an import's notifications", to.as("key").outcome(line.text), `{"next_cursor":null,"notifications":[],"unread":0}`)
				} else {
					equal(t, line.text+" by "+who, after.outcome(line.text), before.outcome(line.text))
				}
			}
		}
	})
}

func TestAnErasedUserIsInNoExport(t *testing.T) {
	t.Parallel()
	testserver.EachStore(t, func(t *testing.T, database string) {
		s := newScene(t, database)
		s.play(community)
		s.play([]step{
			{"key", "POST /v1/users/dee/erasure", "", 204, nil},
			{"key", "POST /v1/users/ada/erasure", "", 204, nil},
			{"bob", "GET /v1/groups/open", "", 200, fields{"[owner,members,tweets]": "[null,0,0]"}},
			{"bob", "GET /v1/users/ada", "", 200, fields{"[name,followers,tweets]": `["",0,0]`}},
			{"eve", "GET /v1/tweets?ids=$deep,$orphan", "", 200, texts("run deep")},
		})
		for _, kind := range exportKinds {
			body := string(s.as("key").want(200, "GET /v1/export/"+kind, "").raw)
			if strings.Contains(body, `"ada"`) || strings.Contains(body, `"dee"`) {
				t.Errorf("the export of %s names an erased user:\n%s", kind, body)
			}
		}
	})
}
