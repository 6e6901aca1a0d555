package demo

import (
	"fmt"
	"time"
)

// burstLines has what people say during each of the hashtags' bursts, in the same order. No two
// lines are near-copies, so they make a story.
var burstLines = [][]line{
	{
		{text: "Everyone out of the burrow. There is a green comet over the pond. #CometWatch"},
		{text: "Even the frogs have gone quiet for the green comet. #CometWatch", picture: "A crowd on the bank"},
		{text: "I was told there would be snacks, but a green comet over the pond is better."},
		{text: "Woke the entire colony to see the green comet and regret nothing. #CometWatch #NightShift"},
		{text: "That comet has a longer tail than mine, and I am taking it well."},
		{text: "Where to stand for the green comet tonight: https://example.com/comet?utm_source=burrow"},
		{text: "Best view of the green comet over the pond is from the old log. Map: https://Example.com/comet"},
		{text: "Tried to catch the comet's reflection. Caught a cold. #CometWatch https://example.com/comet"},
		{text: "لم أرَ شيئًا أجمل من هذا في حياتي! #CometWatch"},
		{text: "すごい！みんな早く外に出て！ #CometWatch"},
	},
	{
		{text: "Look outside. The first snow on the meadow, and nobody has stepped in it. #FirstSnow"},
		{text: "Went head first into the first snow. No notes. #FirstSnow", picture: "A hole in a drift"},
		{text: "First snow on the meadow, so all 212 acorns are now lost for good."},
		{text: "Turned white just in time for the first snow. Planning pays. #FirstSnow"},
		{text: "Somebody left paw prints all over the first snow on the meadow, and they lead to me."},
		{text: "Wake me when the first snow has melted. #FirstSnow #NapClub"},
		{text: "¡Salgan todos, que esto no se ve cada día! #FirstSnow"},
	},
	{
		{text: "The salmon run at the falls has begun. Bring a bib. #SalmonRun"},
		{text: "Stood in the salmon run with my mouth open. Lunch came to me. #SalmonRun", picture: "A fish in mid-air"},
		{text: "Traffic is terrible: salmon run at the falls, all lanes upstream."},
		{text: "Biggest salmon run I can remember, and I remember nearly a year. #SalmonRun"},
		{text: "Please do not use the dam as a ladder during the salmon run."},
		{text: "Meet me by the salmon run at the falls. I will be the wet one. #SalmonRun"},
		{text: "今日は大漁だ！ #SalmonRun"},
	},
}

// localNews are stories that have no hashtag.
var localNews = [][]line{
	{
		{text: "The old willow has fallen across the creek. Nobody was under it."},
		{text: "Cannot believe the old willow has fallen. I was born in that tree."},
		{text: "Good news about the old willow: the creek finally has a bridge."},
		{text: "For the record, I only nibbled the old willow a little."},
		{text: "Heard a crash by the creek, and now the old willow has fallen on my front door."},
		{text: "Free twigs where the old willow used to stand. First come, first served."},
	},
	{
		{text: "Blackberries are ripe at Mill Lane, and I have told only all of you."},
		{text: "Purple to my elbows. Mill Lane blackberries were worth every thorn."},
		{text: "Blackberries are ripe at Mill Lane, but who ate every low one? Some of us cannot climb."},
		{text: "Breaking: blackberries are ripe, a full week early."},
		{text: "Forty voles already queueing, because blackberries are ripe at Mill Lane."},
		{text: "Cancel my appointments. Blackberries are ripe."},
	},
}

// news returns the tweets of the first burst and of the local news, in the minutes before now. Each
// story's lines are by different users.
func (s *socialGenerator) news(now time.Time) (tweets []tweet) {
	for n, lines := range append([][]line{burstLines[0]}, localNews...) {
		authors := s.random.Perm(len(users))
		for i, l := range lines {
			t := l.by(users[authors[i]])
			t.CreatedAt = now.Add(-time.Duration((n+1)*(len(lines)-i)) * time.Minute).UTC()
			t.ExternalID = fmt.Sprintf("demo-%d-news-%d-%d", now.UnixMilli(), n, i)
			tweets = append(tweets, t)
		}
	}
	return tweets
}

// sharedLinks are passed around by two users each, too few to make a story.
var sharedLinks = []line{
	{text: "High water comes early this week: https://example.com/tides"},
	{text: "Check https://example.com/tides before you leave your lunch on a rock."},
	{text: "Eleven ways to serve a dandelion https://example.com/recipes/dandelion"},
	{text: "Number seven is just eating it. https://example.com/recipes/dandelion"},
	{text: "My lodge made the cover! https://example.com/lodge-of-the-year"},
}

// links returns the tweets that share links, in the hour before now.
func (s *socialGenerator) links(now time.Time) (tweets []tweet) {
	for i, author := range s.random.Perm(len(users))[:len(sharedLinks)] {
		t := sharedLinks[i].by(users[author])
		t.CreatedAt = now.Add(-time.Duration(len(sharedLinks)-i) * 8 * time.Minute).UTC()
		t.ExternalID = fmt.Sprintf("demo-%d-link-%d", now.UnixMilli(), i)
		tweets = append(tweets, t)
	}
	return tweets
}
