package importer

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/trendline/trendline/internal/testserver"
)

// size is how large an app is.
type size struct{ users, posts, follows int }

func (s size) String() string {
	return message.NewPrinter(language.English).Sprintf("%d posts and %d follows", s.posts, s.follows)
}

var (
	firstDay = size{100_000, 200_000, 2_000_000}
	tenth    = size{10_000, 20_000, 200_000}
	tenTimes = size{1_000_000, 2_000_000, 20_000_000}
)

type files struct {
	size
	postsCSV, followsCSV string
}

// generate writes an app's tables in the order that they grew: posts over the
// last 90 days, of 15 words and on average half a hashtag, and follows in no
// order of user, most of them of a few popular accounts.
func generate(b *testing.B, s size) files {
	if testing.Short() {
		s = size{s.users / 50, s.posts / 50, s.follows / 50}
	}
	r := rand.New(rand.NewPCG(1, 2))
	dir := b.TempDir()
	f := files{s, filepath.Join(dir, "posts.csv"), filepath.Join(dir, "follows.csv")}
	words, tags := rand.NewZipf(r, 1.1, 2, 50_000), rand.NewZipf(r, 1.1, 2, 10_000)
	const span = 90 * 24 * time.Hour
	start := time.Now().Add(-span).UTC()
	write(b, f.postsCSV, func(w *bufio.Writer) {
		fmt.Fprintln(w, "id,author_id,body,created_at")
		for i := range s.posts {
			fmt.Fprintf(w, `%d,%d,"Well,`, i+1, r.IntN(s.users))
			for range 14 {
				fmt.Fprint(w, " word", strconv.FormatUint(words.Uint64(), 36))
			}
			if r.IntN(2) == 0 {
				fmt.Fprint(w, " #tag", tags.Uint64())
			}
			fmt.Fprintf(w, "\",%s\n", start.Add(span/time.Duration(s.posts)*time.Duration(i)).Format("2006-01-02 15:04:05.999999-07"))
		}
	})

	popular := rand.NewZipf(r, 1.1, 20, uint64(s.users-1))
	edges := make([][2]int32, 0, s.follows)
	for user := range s.users {
		for seen := map[int]bool{user: true}; len(seen) <= s.follows/s.users; {
			// The factor is prime to the number of users, and scatters the popular among them.
			if target := int(popular.Uint64()) * 7919 % s.users; !seen[target] {
				seen[target], edges = true, append(edges, [2]int32{int32(user), int32(target)})
			}
		}
	}
	r.Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
	write(b, f.followsCSV, func(w *bufio.Writer) {
		fmt.Fprintln(w, "follower_id,followee_id")
		for _, edge := range edges {
			fmt.Fprintf(w, "%d,%d\n", edge[0], edge[1])
		}
	})
	return f
}

func write(b *testing.B, path string, fill func(*bufio.Writer)) {
	file, err := os.Create(path)
	must(b, err)
	w := bufio.NewWriter(file)
	fill(w)
	must(b, w.Flush())
	must(b, file.Close())
}

var must = testserver.Must
