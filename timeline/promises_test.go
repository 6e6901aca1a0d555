package timeline

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/timeline/internal/feed"
	"github.com/trendline/trendline/timeline/internal/homecache"
)

var seeds = flag.Int("seeds", 3, "how many seeds TestPromises runs")

const (
	members = 10
	// watcher follows everyone and hides nobody, so must be told of every tweet.
	watcher = "watcher"
)

// TestPromises holds two instances to a plain model, through random writes one
// at a time and all at once, while Redis loses and regains data and the clocks
// jump. It never waits for fan-out before it compares.
func TestPromises(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			opts := Options{CelebrityThreshold: 5, Length: 4 + seed%5, Hook: tallyHook, tailLength: []int{0, 6, 40}[seed%3]}
			eachStore(t, opts, func(w *world) {
				w.createTally()
				tr := newTrial(w, opts)
				rng := rand.New(rand.NewPCG(uint64(seed), 1))
				for range 3 {
					tr.oneAtATime(rng, 60)
					tr.allAtOnce(rng, 4, 20)
					tr.checkEverything(rng)
				}
				tr.checkWatchers()
			})
		})
	}
}

type trial struct {
	*world
	instances [2]*world
	skewed    *testserver.Clock // the second instance's
	model     *model
	pairLocks [members * members]sync.Mutex

	pollID, streamID string
	polled, streamed map[ID]int
}

func newTrial(w *world, opts Options) *trial {
	tr := &trial{world: w, skewed: testserver.NewClock(noon), model: newModel(), polled: map[ID]int{}, streamed: map[ID]int{}}
	opts.Now = tr.skewed.Now
	tr.instances = [2]*world{w, w.another(opts)}
	for i := range members {
		w.must(tr.relate(w, Follows, RelationRow{watcher, member(i)}, true))
	}
	w.must(w.rdb.Save(w.ctx).Err())
	tr.pollID = w.home(watcher, Query{}).PollID
	tr.streamID = tr.pollID
	return tr
}

func member(i int) string { return fmt.Sprint("u", i) }

func (tr *trial) either(rng *rand.Rand) *world { return tr.instances[rng.IntN(2)] }

func (tr *trial) oneAtATime(rng *rand.Rand, steps int) {
	for range steps {
		user := member(rng.IntN(members))
		switch rng.IntN(40) {
		case 0:
			tr.must(tr.either(rng).Erase(tr.ctx, user))
			tr.model.erase(user)
			tr.must(tr.relate(tr.world, Follows, RelationRow{watcher, user}, true))
		case 1:
			tr.must(tr.poll(rng))
		case 2:
			tr.stream(rng)
		default:
			tr.must(tr.write(rng))
		}
		tr.must(tr.disturb(rng))
		tr.checkHome(rng, user)
		tr.checkHome(rng, member(rng.IntN(members)))
	}
}

func (tr *trial) allAtOnce(rng *rand.Rand, writers, steps int) {
	read := func(rng *rand.Rand) error {
		tweets, _, err := pageThrough(tr.ctx, tr.either(rng).Home, member(rng.IntN(members)), Query{Limit: 3 + rng.IntN(20)})
		if errors.Is(err, errShortPage) {
			return nil // What the last cursor promised has been deleted since.
		}
		if ids := idsOf(tweets); !slices.IsSortedFunc(ids, func(a, b ID) int { return cmp.Compare(b, a+1) }) {
			return fmt.Errorf("out of order, or repeated: %v", idsOf(tweets))
		}
		return err
	}
	actors := append(slices.Repeat([]func(*rand.Rand) error{tr.write}, writers), tr.disturb, tr.poll, read, read)
	var running sync.WaitGroup
	for _, act := range actors {
		own := rand.New(rand.NewPCG(rng.Uint64(), 2))
		running.Go(func() {
			for range steps {
				if err := act(own); err != nil {
					tr.t.Error(err)
					return
				}
			}
		})
	}
	running.Wait()
}

// write makes one random change, in the service and in the model.
func (tr *trial) write(rng *rand.Rand) error {
	w, a := tr.either(rng), rng.IntN(members)
	live := tr.model.list(func(modelTweet) bool { return true })
	switch n := rng.IntN(100); {
	case n < 35 || len(live) == 0:
		return tr.publishAndRead(rng, Draft{UserID: member(a), Text: "news #tag"})
	case n < 40:
		return tr.publishAndRead(rng, Draft{UserID: member(a), Text: "old #tag", CreatedAt: longAgo(rng)})
	case n < 43:
		external := fmt.Sprint(rng.Uint64())
		if _, err := w.ImportTweets(tr.ctx, []TweetRow{{UserID: member(a), Text: "#tag", ExternalID: external, CreatedAt: longAgo(rng)}}, false); err != nil {
			return err
		}
		tweet, err := w.Get(tr.ctx, "ext:"+external)
		tr.model.add(tweet, false)
		return err
	case n < 55:
		tweet, created, err := w.Retweet(tr.ctx, member(a), live[rng.IntN(len(live))].String(), "")
		if created {
			tr.model.add(tweet, true)
		}
		return unless(err, ErrNotFound, ErrForbidden)
	case n < 63:
		id := live[rng.IntN(len(live))]
		err := w.Delete(tr.ctx, "", id.String())
		tr.model.delete(id)
		return unless(err, ErrNotFound)
	}
	// Low numbers are popular, so they cross the threshold, both ways.
	b := min(rng.IntN(members), rng.IntN(members))
	if a == b {
		return nil
	}
	lock := &tr.pairLocks[min(a, b)*members+max(a, b)]
	lock.Lock()
	defer lock.Unlock()
	rel := []Relation{Follows, Follows, Follows, Follows, Follows, Mutes, Blocks}[rng.IntN(7)]
	return tr.relate(w, rel, RelationRow{member(a), member(b)}, rng.IntN(4) > 0 == (rel == Follows) || rng.IntN(4) == 0)
}

func longAgo(rng *rand.Rand) time.Time { return noon.Add(-time.Duration(24+rng.IntN(50)) * time.Hour) }

func unless(err error, expected ...error) error {
	if slices.ContainsFunc(expected, func(kind error) bool { return errors.Is(err, kind) }) {
		return nil
	}
	return err
}

// publishAndRead checks that the author's very next read has the tweet. Only then
// does the model offer it to those who delete.
func (tr *trial) publishAndRead(rng *rand.Rand, d Draft) error {
	tweet, _, err := tr.either(rng).Publish(tr.ctx, d)
	if err != nil {
		return err
	}
	home, _, err := pageThrough(tr.ctx, tr.either(rng).Home, d.UserID, Query{Limit: 200, SinceID: (tweet.ID - 1).String()})
	if err == nil && !slices.Contains(idsOf(home), tweet.ID) {
		err = fmt.Errorf("%s does not see the new tweet %d", d.UserID, tweet.ID)
	}
	tr.model.add(tweet, d.CreatedAt.IsZero())
	return unless(err, errShortPage)
}

func (tr *trial) relate(w *world, rel Relation, p RelationRow, on bool) error {
	calls := map[Relation]map[bool]func(context.Context, string, string) error{
		Follows: {true: w.Follow, false: w.Unfollow}, Mutes: {true: w.Mute, false: w.Unmute}, Blocks: {true: w.Block, false: w.Unblock},
	}
	err := calls[rel][on](tr.ctx, p.UserID, p.TargetID)
	if allowed := tr.model.relate(rel, p, on); !allowed && !errors.Is(err, ErrForbidden) {
		return fmt.Errorf("a follow across a block gave %w", err)
	} else if !allowed {
		return nil
	}
	return err
}

// disturb does something that must change no answer.
func (tr *trial) disturb(rng *rand.Rand) error {
	user := member(rng.IntN(members))
	switch n := rng.IntN(40); n {
	case 0:
		return tr.rdb.FlushAll(tr.ctx).Err()
	case 1:
		return tr.rdb.ScriptFlush(tr.ctx).Err()
	case 2:
		return tr.rdb.Del(tr.ctx, tr.keys().Timeline(user)).Err()
	case 3:
		return tr.rdb.Del(tr.ctx, tr.keys().View(user)).Err()
	case 4, 5:
		return tr.rdb.Del(tr.ctx, tr.keys().Shard(homecache.ShardOf(user))).Err()
	case 6, 7, 8:
		return tr.rdb.Save(tr.ctx).Err()
	case 9, 10: // Back to the last snapshot, without dropping a connection.
		return tr.rdb.Do(tr.ctx, "debug", "reload", "nosave").Err()
	case 11:
		tr.skewed.Set(tr.clock.Now().Add(time.Duration(rng.IntN(600)-300) * time.Second))
	case 12:
		return tr.either(rng).writer.Sweep(tr.ctx)
	case 13, 14, 15, 16:
		step := time.Duration(rng.IntN(90_000)-10_000) * time.Millisecond
		tr.clock.Advance(step)
		tr.skewed.Advance(step)
	default:
		if n < 28 {
			_ = tr.either(rng).Sync(tr.ctx) // It may meet a Redis that is loading.
		}
	}
	return nil
}

func (tr *trial) poll(rng *rand.Rand) error {
	tweets, next, err := pageThrough(tr.ctx, tr.either(rng).Home, watcher, Query{SinceID: tr.pollID, Limit: 1 + rng.IntN(10)})
	if err == nil {
		tr.pollID = next
		for _, t := range tweets {
			tr.polled[t.ID]++
		}
	}
	return unless(err, errShortPage)
}

// stream resumes the watcher's stream, and reads some or all of what is due.
func (tr *trial) stream(rng *rand.Rand) {
	due := slices.DeleteFunc(tr.news(), func(id ID) bool { return tr.streamed[id] > 0 })
	w := tr.world
	if rng != nil {
		w, due = tr.either(rng), due[:rng.IntN(len(due)+1)]
	}
	stream, err := w.Stream(tr.ctx, watcher, tr.streamID)
	tr.must(err)
	defer stream.Close()
	for range due {
		event := w.nextEvent(stream)
		tr.streamID = event.PollID
		tr.streamed[event.Tweet.ID]++
	}
}

func (w *world) nextEvent(stream *Stream) Event {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.ctx, 2*time.Minute) // It ends a hang.
	defer cancel()
	event, err := stream.Next(ctx)
	w.must(err)
	return event
}

func (tr *trial) news() []ID { return tr.model.list(func(t modelTweet) bool { return t.news }) }

func (tr *trial) compare(what string, got []Tweet, want []ID) {
	tr.t.Helper()
	if !slices.Equal(idsOf(got), want) {
		extra := slices.DeleteFunc(slices.Clone(got), func(t Tweet) bool { return slices.Contains(want, t.ID) })
		missing := slices.DeleteFunc(slices.Clone(want), func(id ID) bool { return slices.Contains(idsOf(got), id) })
		tr.t.Fatalf("%s lacks %v, and should not have %+v:\n got %v\nwant %v", what, missing, extra, idsOf(got), want)
	}
}

func (tr *trial) checkHome(rng *rand.Rand, user string) {
	tr.t.Helper()
	w, want := tr.either(rng), tr.model.home(user)
	// Small pages while in the cache, and the rest in large ones.
	var got []Tweet
	for q := (Query{Limit: 1 + rng.IntN(4)}); ; {
		page := w.home(user, q)
		if got = append(got, page.Tweets...); page.NextCursor == "" {
			break
		}
		if len(page.Tweets) != q.Limit || len(got) >= len(want) {
			tr.t.Fatalf("home of %s: a page of %d, with the limit %d and a cursor, at %d of %d", user, len(page.Tweets), q.Limit, len(got), len(want))
		}
		q = Query{Cursor: page.NextCursor, Limit: 1 + rng.IntN(2*len(got))%feed.MaxLimit}
	}
	tr.compare("home of "+user, got, want)
}

func (tr *trial) checkEverything(rng *rand.Rand) {
	for range 2 { // Before fan-out has caught up, and after.
		for i := range members {
			tr.checkHome(rng, member(i))
		}
		tr.checkHome(rng, watcher)
		tr.either(rng).sync()
	}
	for i := range members {
		w, user := tr.either(rng), member(i)
		tweets := w.all(w.UserTweets, user, Query{})
		tr.compare("tweets of "+user, tweets, tr.model.list(func(t modelTweet) bool { return t.user == user }))
		for _, tweet := range tweets {
			if want := len(tr.model.list(func(t modelTweet) bool { return t.original == tweet.ID })); tweet.RetweetCount != int64(want) {
				tr.t.Fatalf("tweet %d has %d retweets, want %d", tweet.ID, tweet.RetweetCount, want)
			}
		}
		if got, err := w.Profile(tr.ctx, user); err != nil || got != tr.model.profile(user) {
			tr.t.Fatalf("got %+v and %v, want %+v", got, err, tr.model.profile(user))
		}
	}
	tagged := tr.model.list(func(t modelTweet) bool { return t.original == 0 })
	tr.compare("search", tr.all(tr.Search, "#tag", Query{}), tagged)
	tr.wantTally("hashtag:tag", int64(len(tagged)))
}

func (tr *trial) checkWatchers() {
	tr.must(tr.poll(rand.New(rand.NewPCG(0, 0))))
	tr.stream(nil)
	for _, id := range tr.news() {
		if tr.polled[id] != 1 || tr.streamed[id] != 1 {
			tr.t.Errorf("tweet %d was polled %d times and streamed %d times", id, tr.polled[id], tr.streamed[id])
		}
	}
}
