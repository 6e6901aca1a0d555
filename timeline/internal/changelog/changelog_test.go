package changelog

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func FuzzDecode(f *testing.F) {
	f.Add(Encode([]Change{{Posted, "ann", math.MaxInt64, 3}, {}, {Kind: Erased, User: "é"}}))
	f.Add([]byte{1, 1, 1, 200})
	f.Add([]byte{99, 0, 0, 0})
	f.Fuzz(func(t *testing.T, body []byte) {
		changes, _ := Decode(body)
		if again, err := Decode(Encode(changes)); err != nil || !slices.Equal(again, changes) {
			t.Fatalf("%v came back as %v, %v", changes, again, err)
		}
	})
}

func TestTailAgreesWithAPlainList(t *testing.T) {
	const start, keep = 100, 8
	rng := rand.New(rand.NewPCG(1, 1))
	tail, all := NewTail(start, keep), map[int64]Change{}
	for seq := int64(start + 1); seq < 400; seq++ {
		all[seq] = Change{Kind: Posted, User: fmt.Sprint(rng.IntN(30)), Tweet: seq}
		tail.Append(all[seq], 0)
		from := max(start, seq-rng.Int64N(keep+1))
		if !tail.Covers(from) || tail.Covers(seq-2*keep-1) || len(tail.latest) > 2*keep {
			t.Fatalf("at %d, the tail starts at %d and knows %d users", seq, tail.start, len(tail.latest))
		}
		var users []string
		for _, n := range rng.Perm(30)[:rng.IntN(30)] {
			users = append(users, fmt.Sprint(n))
		}
		slices.Sort(users)
		want := maps.Clone(all)
		maps.DeleteFunc(want, func(n int64, c Change) bool { return n <= from || !slices.Contains(users, c.User) })
		if got := maps.Collect(tail.By(users, from)); !maps.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	if got := maps.Collect(tail.After(math.MaxInt64)); len(got) > 0 {
		t.Fatalf("got %v from beyond the end", got)
	}
}
