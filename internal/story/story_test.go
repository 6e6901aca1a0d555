package story

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/phrase"
	"github.com/trendline/trendline/timeline"
)

var (
	quake = []string{
		"A strong earthquake in Lisbon just woke the whole street",
		"Is everyone safe after the earthquake in Lisbon? #quake",
		"The shelves fell over, that was a real earthquake in Lisbon #quake",
		"Trains are stopped by the earthquake in Lisbon and the bridge is closed",
		"My cat knew about the Lisbon earthquake before the rest of us #quake",
		"Never felt an earthquake in Lisbon until tonight",
	}
	final = []string{
		"The Otters win the cup in the last minute",
		"I cannot believe it, Otters win the cup and the town is mad",
		"After forty years the Otters win the cup",
		"Grandad is in tears as the Otters win the cup",
		"What a goal, and the Otters win",
	}
)

// withoutHistory gives each text an author, and takes every term to be wholly new.
func withoutHistory(texts ...string) input {
	in := input{rising: map[string]level{}, blocked: map[string]bool{}, minUsers: 3}
	for i, text := range texts {
		in.tweets = append(in.tweets, timeline.Excerpt{ID: timeline.ID(i), UserID: fmt.Sprint("user", i), Text: text, CreatedAt: time.Unix(int64(i), 0)})
		keys := hashtag.Links(text)
		for _, tag := range hashtag.Extract(text) {
			keys = append(keys, "#"+tag.Key)
		}
		for _, key := range phrase.Parse(text).Phrases() {
			keys = append(keys, key)
		}
		for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
			in.rising[key] = level{users: in.rising[key].users + 1}
		}
	}
	return in
}

func wantTitles(t *testing.T, in input, want ...string) []Story {
	t.Helper()
	stories := find(in)
	var got []string
	for _, s := range stories {
		got = append(got, s.Title)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %+v, want the titles %q", stories, want)
	}
	return stories
}

func TestTwoEventsAreTwoStoriesEvenWithoutHistory(t *testing.T) {
	stories := wantTitles(t, withoutHistory(slices.Concat(final, quake)...), "Otters win the cup", "earthquake in Lisbon")
	first := stories[1]
	if first.Users != 6 || first.StartedAt.Unix() != int64(len(final)) || len(first.Tweets) != 6 || slices.Min(first.Tweets) != timeline.ID(len(final)) {
		t.Errorf("got %+v", first)
	}
	if want := []string{"earthquake in lisbon", "#quake"}; !slices.Equal(first.Terms, want) {
		t.Errorf("the terms are %q, want %q", first.Terms, want)
	}
}

func TestEventsOfAHashtagAreNotAStorysWriters(t *testing.T) {
	in := withoutHistory(slices.Concat(final, quake)...)
	in.rising["#quake"] = level{users: 500}
	if first := find(in)[0]; first.Terms[0] != "#quake" || first.Users != int64(len(quake)) {
		t.Errorf("got %+v, want %d users", first, len(quake))
	}
}

func TestStoriesInOtherScripts(t *testing.T) {
	wantTitles(t, withoutHistory("방금 서울 지진 느꼈어요", "서울 지진 다들 괜찮으세요", "자다가 깼는데 서울 지진 맞나요", "오늘 새벽 서울 지진 뉴스"), "서울 지진")
	wantTitles(t, withoutHistory("شعرنا الآن بقوة زلزال بيروت", "هل أنتم بخير بعد زلزال بيروت", "زلزال بيروت أيقظ الحي كله", "أخبار عاجلة عن زلزال بيروت اليوم"), "زلزال بيروت")
	wantTitles(t, withoutHistory("今朝、東京湾花火大会の中止が決まった", "楽しみにしていた東京湾花火大会", "えっ、東京湾花火大会やらないの", "東京湾花火大会は来年に期待しよう"), "東京湾花火大会")
	wantTitles(t, withoutHistory("北京暴雨预警，大家早点回家", "刚收到北京暴雨预警的短信", "因为北京暴雨预警航班取消了", "又是北京暴雨预警"), "北京暴雨预警")
}

func TestPastedTextsMakeNoStory(t *testing.T) {
	const advert = "Miracle moss cures every winter cough, order your first jar before midnight and get free delivery"
	for name, text := range map[string]func(i int) string{
		"the same":       func(int) string { return advert + " #moss https://example.com/moss" },
		"numbered":       func(i int) string { return fmt.Sprint("Wow", i, " ", advert, " code", i) },
		"a word changed": func(i int) string { return strings.Replace(advert, strings.Fields(advert)[i%16], "really", 1) },
		"only a hashtag": func(int) string { return "#moss" },
	} {
		t.Run(name, func(t *testing.T) {
			texts := slices.Clone(quake)
			for i := range 30 {
				texts = append(texts, text(i))
			}
			wantTitles(t, withoutHistory(texts...), "earthquake in Lisbon")
		})
	}
	// A few who add many words of their own are still only pasting. Many who do are discussing it.
	var quoting []string
	for i := range 8 {
		quoting = append(quoting, strings.ReplaceAll("ax bx cx dx ex fx gx hx: ", "x", fmt.Sprint("word", i))+advert)
	}
	wantTitles(t, withoutHistory(quoting[:5]...))
	if stories := find(withoutHistory(quoting...)); len(stories) != 1 {
		t.Errorf("eight who quote one text make %+v", stories)
	}
}

func TestOneAccountMakesNoStory(t *testing.T) {
	in := withoutHistory(quake...)
	for i := range in.tweets {
		in.tweets[i].UserID = "ann"
	}
	wantTitles(t, in)
}

func TestABlockedTermTakesItsTweetsOut(t *testing.T) {
	in := withoutHistory(slices.Concat(final, quake)...)
	in.blocked["otters win"], in.blocked["#quake"] = true, true
	if s := wantTitles(t, in, "earthquake in Lisbon")[0]; len(s.Tweets) != 3 {
		t.Errorf("got %+v", s)
	}
}

func TestASampleIsScaledToTheCounts(t *testing.T) {
	in := withoutHistory(quake...)
	for key, l := range in.rising {
		in.rising[key] = level{users: 100 * l.users}
	}
	if stories := find(in); len(stories) != 1 || stories[0].Users != 600 {
		t.Errorf("got %+v", stories)
	}
}
