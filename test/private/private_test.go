package private

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/testserver"
)

var (
	seeds    = flag.Int("seeds", 1, "how many seeds TestPrivate runs")
	patience = flag.Duration("patience", time.Minute, "how long to wait for trends and streams before failing")
)

func TestPrivate(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			testserver.EachStore(t, func(t *testing.T, databaseURL string) {
				t.Parallel()
				tr := newTrial(t, databaseURL, seed)
				for range 2 {
					for range 4 {
						tr.watched(func() { tr.play(8, 3) })
						tr.readInbox(tr.user())
					}
					tr.checkEverything()
				}
			})
		})
	}
}

// trial is one run of the instances beside the model.
type trial struct {
	*stage
	t     *testing.T
	rng   *rand.Rand
	model *model
	// history holds every state that the instances may have been in since the streams were opened.
	history []*model

	deck     []card
	labels   label
	erasures int
	notes    []string
}

// newTrial starts with users who have names, some follows and a tweet, and with a public group and a private one.
func newTrial(t *testing.T, databaseURL string, seed int) *trial {
	tr := &trial{stage: newStage(t, databaseURL, 4+seed%5), t: t, rng: rand.New(rand.NewPCG(uint64(seed), 1)), model: newModel(noon), erasures: seed}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("the writes were:\n" + strings.Join(tr.notes, "\n"))
		}
	})
	for i, user := range users {
		tr.do(rename(user, strings.ToUpper(user)))
		for range 3 {
			l := tr.pair("")
			tr.do(follow(l.from, l.to))
		}
		tr.do(tr.post(tr.draft()))
		if id := groupIDs[i%2]; i < 2 {
			tr.do(setGroup(user, id, id, "", new(i == 1)))
		} else {
			tr.do(setMember(operator, id, user, true))
		}
	}
	tr.seedLists()
	return tr
}

// play makes some writes one at a time and some batches at once, in any order, and reads after each.
func (tr *trial) play(single, batches int) {
	for _, i := range tr.rng.Perm(single + batches) {
		if tr.passTime(); i < single {
			tr.do(tr.draw()())
			tr.must(tr.disturb(tr.rng))
		} else {
			tr.allAtOnce()
		}
		tr.spotCheck()
	}
}

// do makes a write in the model and on an instance, and compares the status and the reply.
func (tr *trial) do(a action) {
	req, want := tr.requestFor(a), a.apply(tr.model)
	tr.note("%v: %v", a, want)
	reply := tr.ask(req, want)
	tr.learnID(a, reply)
	if a.reply != nil && !want.refused() {
		tr.equal(req, reply, a.reply(tr.model))
	}
	tr.history = append(tr.history, tr.model.clone())
}

func (tr *trial) requestFor(a action) request {
	return request{to: tr.either(tr.rng), user: a.user, method: a.method, path: a.path, body: a.body}
}

func (tr *trial) learnID(a action, reply object) {
	if _, made := tr.model.tweets[a.makes]; made {
		id, err := strconv.ParseInt(fmt.Sprint(reply["id"]), 10, 64)
		tr.must(err)
		tr.model.ids[a.makes] = id
		tr.note("    %s made %d", a.user, id)
	}
}

func (tr *trial) note(format string, args ...any) {
	tr.notes = append(tr.notes, fmt.Sprintf(format, args...))
}

func (tr *trial) must(err error) {
	if err != nil {
		tr.t.Helper()
		tr.t.Fatal(err)
	}
}
