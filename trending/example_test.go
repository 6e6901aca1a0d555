package trending_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/trending"
)

// exampleRedis returns a client of an in-process Redis, so that the examples run anywhere.
func exampleRedis() (*redis.Client, func()) {
	server, err := miniredis.Run()
	if err != nil {
		log.Fatal(err)
	}
	return redis.NewClient(&redis.Options{Addr: server.Addr()}), server.Close
}

func Example() {
	ctx := context.Background()
	rdb, stop := exampleRedis() // any go-redis client
	defer stop()
	engine, err := trending.New(rdb, trending.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close(ctx)

	err = engine.Add(ctx,
		trending.Event{Category: "video", Item: "cats", UserID: "ann"},
		trending.Event{Category: "video", Item: "cats", UserID: "bo", Count: 2},
		trending.Event{Category: "video", Item: "dogs", UserID: "ann"},
	)
	if err != nil {
		log.Fatal(err)
	}
	_ = engine.Sync(ctx) // or wait two seconds

	top, err := engine.Top(ctx, trending.Query{Category: "video", Window: time.Hour})
	if err != nil {
		log.Fatal(err)
	}
	for _, item := range top.Items {
		fmt.Println(item.Rank, item.Item, item.ApproxCount, "views by", item.Users)
	}
	// Output:
	// 1 cats 3 views by 2
	// 2 dogs 1 views by 1
}

// Hashtags are folded, and shown as most people spell them.
func Example_hashtags() {
	ctx := context.Background()
	rdb, stop := exampleRedis()
	defer stop()
	engine, err := trending.New(rdb, trending.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close(ctx)

	for _, tag := range []string{"#GoLang", "golang", "#", "#GoLang"} {
		if err := engine.Add(ctx, trending.Event{Category: trending.Hashtag, Item: tag}); err != nil {
			fmt.Println(err)
		}
	}
	_ = engine.Sync(ctx)

	top, err := engine.Top(ctx, trending.Query{By: trending.ByDecay})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(top.Items[0].Item, top.Items[0].ApproxCount)
	// Output:
	// event 1: item_id: must be 1 to 512 bytes
	// #GoLang 3
}
