package timeline

import (
	"context"
	"slices"
	"testing"
)

func (w *world) stream(user, pollID string) *Stream {
	w.t.Helper()
	stream, err := w.Stream(w.ctx, user, pollID)
	w.must(err)
	w.t.Cleanup(stream.Close)
	return stream
}

func (w *world) wantEvents(stream *Stream, texts ...string) {
	w.t.Helper()
	var got []Tweet
	for range texts {
		got = append(got, w.nextEvent(stream).Tweet)
	}
	w.want(got, texts...)
}

func TestStreamAcrossInstancesAndARedisRestart(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		other := w.another(Options{})
		w.follow("ann", "bob")
		w.say("bob", "before")
		stream := other.stream("ann", "")
		opened := stream.PollID()
		ended, cancel := context.WithCancel(w.ctx)
		cancel()
		_, err := stream.Next(ended)
		w.refused(err, context.Canceled)

		w.say("stranger", "not followed")
		w.publish(Draft{UserID: "bob", Text: "backfill", CreatedAt: noon.AddDate(-1, 0, 0)})
		w.say("bob", "one")
		w.server.Kill()
		w.say("bob", "two")
		w.server.Restart()
		w.follow("ann", "cy")
		w.say("cy", "three")
		w.wantEvents(stream, "one")
		w.wantEvents(w.stream("ann", stream.PollID()), "two", "three")
		w.wantEvents(w.stream("ann", opened), "one")
		w.wantEvents(stream, "two", "three")

		w.must(other.Close())
		_, err = stream.Next(w.ctx)
		w.refused(err, ErrUnavailable)
	})
}

func TestStreamResumesFromFarBack(t *testing.T) {
	eachStore(t, Options{tailLength: 8}, func(w *world) {
		last := w.say("ann", "seen")
		pollID := w.home("ann", Query{}).PollID
		want := w.sayMany("ann", "t", 250)
		slices.Reverse(want)
		for _, from := range []string{pollID, last.ID.String()} {
			stream := w.stream("ann", from)
			w.wantEvents(stream, want[:150]...)
			w.wantEvents(w.stream("ann", stream.PollID()), want[150:]...)
			w.wantEvents(stream, want[150:]...)
		}
	})
}

func TestBlockTakesEffectWhileAStreamCatchesUp(t *testing.T) {
	for name, opts := range map[string]Options{"from the tail": {}, "from SQL": {tailLength: 8}} {
		t.Run(name, func(t *testing.T) {
			w := sqliteWorld(t, opts)
			w.follow("ann", "bob")
			stream := w.stream("ann", "")
			w.sayMany("bob", "t", 250)
			w.must(w.Ping(w.ctx))
			w.wantEvents(stream, "t0")
			w.must(w.Block(w.ctx, "ann", "bob"))
			w.say("ann", "peace")
			w.must(w.Ping(w.ctx))
			for held := 1; w.nextEvent(stream).Tweet.Text != "peace"; held++ {
				if held == 100 {
					t.Fatal("the stream went on past the tweets that it held at the block")
				}
			}
		})
	}
}
