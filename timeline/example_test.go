package timeline_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/timeline"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "timeline")
	check(err)
	defer os.RemoveAll(dir)
	server, err := miniredis.Run() // A real program has the address of a Redis.
	check(err)
	defer server.Close()
	rdb := redis.NewClient(&redis.Options{Addr: server.Addr(), ContextTimeoutEnabled: true})
	defer rdb.Close()

	feeds, err := timeline.Open(ctx, "sqlite:"+filepath.Join(dir, "feeds.db"), rdb, timeline.Options{})
	check(err)
	defer feeds.Close()

	check(feeds.Follow(ctx, "ann", "bob"))
	_, _, err = feeds.Publish(ctx, timeline.Draft{UserID: "bob", Text: "Moon sighted #Eid"})
	check(err)
	page, err := feeds.Home(ctx, "ann", timeline.Query{})
	check(err)
	for _, tweet := range page.Tweets {
		fmt.Println(tweet.UserID, tweet.Text, tweet.Hashtags)
	}

	// A poll gives only what has come since.
	_, _, err = feeds.Publish(ctx, timeline.Draft{UserID: "bob", Text: "Good night"})
	check(err)
	page, err = feeds.Home(ctx, "ann", timeline.Query{SinceID: page.PollID})
	check(err)
	fmt.Println(len(page.Tweets), page.Tweets[0].Text)
	// Output:
	// bob Moon sighted #Eid [eid]
	// 1 Good night
}
