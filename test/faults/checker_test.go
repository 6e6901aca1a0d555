package faults

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/counting/exact"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/test/internal/rig"
)

// TestChecksCanFail goes behind the model's back, as a doubled or lost write would.
func TestChecksCanFail(t *testing.T) {
	testserver.Long(t)
	s := embedded(t)
	s.open()
	s.Run(60)
	s.Verify(time.Now())
	i := s.instances[0]
	objects := func(about string, check func() error) {
		t.Helper()
		s.Until(func() error {
			err := check()
			return rig.Want(err != nil && strings.Contains(err.Error(), about), "want an objection about %q, got: %v", about, err)
		})
	}
	timelines := func() error { return s.CheckTimelines(i) }
	remove := func(id string) {
		s.expect(i, rig.Request{Method: http.MethodDelete, Path: "/v1/tweets/" + id}, http.StatusNoContent)
	}

	for _, user := range []string{"user0", "user3", "user6"} {
		s.expect(i, rig.Request{Method: http.MethodPut, Path: "/v1/users/listener/mutes/" + user}, http.StatusNoContent)
	}
	s.Run(60)
	objects("the stream missed", s.CheckStream)

	s.expect(i, rig.Request{Method: http.MethodPost, Path: "/v1/events", Body: `{"type": "song", "item_id": "item0"}`}, http.StatusAccepted)
	objects("category=song&window=1h differs", func() error { return s.CheckCounts(i, "window=1h") })
	if exact.Available {
		objects("category=song&window=7d&exact=true differs", func() error { return s.CheckCounts(i, "window=7d&exact=true") })
	}

	var extra struct{ ID string }
	s.must(i.Do(rig.Request{Method: http.MethodPost, Path: "/v1/tweets", Body: `{"user_id": "user0", "text": "twice"}`}).Decode(&extra))
	objects(extra.ID, timelines)
	remove(extra.ID)
	s.must(timelines())

	var page struct{ Tweets []struct{ ID string } }
	s.must(i.Get("/v1/users/listener/home?limit=1").Decode(&page))
	like := rig.Request{Method: http.MethodPut, Path: "/v1/users/stranger/likes/" + page.Tweets[0].ID}
	s.expect(i, like, http.StatusNoContent)
	objects("but the model has", timelines)
	objects("/notifications differs", func() error { return s.CheckNotifications(i) })
	like.Method = http.MethodDelete
	s.expect(i, like, http.StatusNoContent)
	s.must(timelines())

	remove(page.Tweets[0].ID)
	objects("/v1/users/", timelines)
}
