package changelog

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trendline/trendline/timeline/internal/store"
)

func FuzzDecode(f *testing.F) {
	f.Add(Encode([]Change{{Posted, "ann", math.MaxInt64, 3, Ties{7, 8}, "bob", store.ActLike, 29_000_000}, {}, {Kind: Erased, User: "é"}}))
	f.Add([]byte{1, 1, 1, 200})
	f.Add([]byte{99, 0, 0, 0})
	f.Fuzz(func(t *testing.T, body []byte) {
		changes, _ := decode(body)
		if again, err := decode(Encode(changes)); err != nil || !slices.Equal(again, changes) {
			t.Fatalf("%v came back as %v, %v", changes, again, err)
		}
	})
}

func TestTailAgreesWithAPlainList(t *testing.T) {
	const start, keep = 100, 8
	rng := rand.New(rand.NewPCG(1, 1))
	tail, all := newTail(start, keep), map[int64]Change{}
	for seq := int64(start + 1); seq < 400; seq++ {
		all[seq] = Change{Kind: Posted, User: fmt.Sprint(rng.IntN(30)), Tweet: seq}
		tail.append(Entry{Change: all[seq], Seq: seq, Hash: HashUser(all[seq].User)})
		from := max(start, seq-rng.Int64N(keep+1))
		if from < tail.start || tail.start < seq-2*keep || len(tail.latest) > 2*keep {
			t.Fatalf("at %d, the tail starts at %d and knows %d users", seq, tail.start, len(tail.latest))
		}
		var users []string
		for _, n := range rng.Perm(30)[:rng.IntN(30)] {
			users = append(users, fmt.Sprint(n))
		}
		want := maps.Clone(all)
		maps.DeleteFunc(want, func(n int64, c Change) bool { return n <= from || !slices.Contains(users, c.User) })
		got := map[int64]Change{}
		for e := range tail.By(NewUserSet(users), from) {
			got[e.Seq] = e.Change
		}
		if !maps.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	if got := tail.After(math.MaxInt64); len(got) > 0 {
		t.Fatalf("got %v from beyond the end", got)
	}
}

func TestSubscriptionIsWokenOnlyByItsOwnAuthors(t *testing.T) {
	log := New(nil, 8)
	commit := func(kind Kind, user string) {
		seq := log.Head().Seq + 1
		log.apply(store.Head{Epoch: 1, Seq: seq}, []Entry{{Change: Change{Kind: kind, User: user}, Seq: seq, Hash: HashUser(user)}})
	}
	commit(Nothing, "")
	sub := log.Subscribe("ann", Posted)
	head, _ := sub.Take()
	sub.Watch(NewUserSet([]string{"ann", "bob"}), head)
	for _, c := range []struct {
		kind  Kind
		user  string
		wakes bool
	}{{Posted, "stranger", false}, {Related, "bob", false}, {Altered, "bob", false}, {Posted, "bob", true}, {Related, "ann", true}} {
		commit(c.kind, c.user)
		woken := len(sub.Woken) > 0
		if _, news := sub.Take(); woken != c.wakes || news.Any != c.wakes {
			t.Errorf("%+v: woken %v, with %+v", c, woken, news)
		}
		if woken {
			<-sub.Woken
		}
	}
	if sub.Close(); len(log.subscribers.byAuthor) > 0 {
		t.Error("a closed subscription is still indexed")
	}
}
