// Command client runs the main job through a client generated from the OpenAPI document.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	c := must(NewClientWithResponses(os.Args[1]))
	must(c.FollowWithResponse(ctx, "bob", "ada"))
	must(c.PublishTweetWithResponse(ctx, nil, Draft{UserId: new("ada"), Text: new("Moon sighted #Eid")}))
	must(c.SendEventsWithResponse(ctx, nil, []Event{{Type: "hashtag", ItemId: "#Eid"}}))
	for range time.Tick(20 * time.Millisecond) {
		tweets := must(c.GetHomeWithResponse(ctx, "bob", nil)).JSON200.Tweets
		trends := must(c.GetTrendingWithResponse(ctx, nil)).JSON200.Trends
		if len(tweets) == 1 && len(trends) == 1 && trends[0].Count == 2 {
			fmt.Printf("%s: %s\n%s %d\n", tweets[0].UserId, tweets[0].Text, trends[0].Display, trends[0].Count)
			break
		}
	}
	problem := must(c.GetTopKWithResponse(ctx, &GetTopKParams{Window: new("soon")})).ApplicationproblemJSONDefault
	fmt.Println(problem.Status, problem.Code)
}
