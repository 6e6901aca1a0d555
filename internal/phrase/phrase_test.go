package phrase

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func keys(text string) (found []string) {
	for _, key := range Parse(text).Phrases() {
		found = append(found, key)
	}
	return found
}

func TestPhrases(t *testing.T) {
	for text, want := range map[string]string{
		"Tested positive, says @ann":         "tested|tested positive|positive|says",
		"a b c d":                            "a|a b|a b c|b|b c|b c d|c|c d|d",
		"DON’T  panic":                       "don't|don't panic|panic",
		"COVID-19 - iOS 7.1":                 "covid|covid 19|19|ios|ios 7.1|7.1",
		"Mt. Gox fell. Then":                 "mt|mt gox|mt gox fell|gox|gox fell|fell|then",
		"see example.com/a-b now #tag it 🔥x": "see|now|it|x",
		"one\ntwo":                           "one|two",
		"soft\u00adware ＡＢＣ":                 "software|software abc|abc",
		"東京で地震":                              "東京|東京で|東京で地|京で|京で地|京で地震|で地|で地震|地震",
		"iPhone 发布":                          "iphone|iphone发|iphone发布|发布",
		"น้ำท่วม":                            "น้ำ|น้ำท่|น้ำท่ว|ำท่|ำท่ว|ำท่วม|ท่ว|ท่วม|วม",
		"서울 지진":                              "서울|서울 지진|지진",
		"زلزال قوي":                          "زلزال|زلزال قوي|قوي",
		"भारी बारिश":                         "भारी|भारी बारिश|बारिश",
		". 雨 !":                              "",
		strings.Repeat("x", 65) + " y":       "y",
	} {
		if got := strings.Join(keys(text), "|"); got != want {
			t.Errorf("%q has %q, want %q", text, got, want)
		}
	}
}

func TestALongTextHasBoundedPhrases(t *testing.T) {
	for _, word := range []string{"word ", "字"} {
		if n := len(keys(strings.Repeat(word, 10_000))); n == 0 || n > MaxWords*wordsRead {
			t.Errorf("%q has %d phrases", word, n)
		}
	}
}

// Otherwise a moderator could not block a phrase by the name under which it is listed.
func TestEveryKeyNamesItself(t *testing.T) {
	parts := []string{"Dr", ".", " ", " ", "İz", "straße", "東", "京", "カタ", "-", "7.1", "don’t", "\u200d", "é", "น้ำ", ",", "@", "#", "ΟΔΟΣ", "서울"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var text strings.Builder
		for range 8 {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		for _, key := range keys(text.String()) {
			if again, ok := KeyOf(key); !ok || again != key {
				t.Fatalf("%q has the phrase %q, whose key is %q", text.String(), key, again)
			}
		}
	}
	for _, typed := range []string{"", "one, two", "one two three four", "雨"} {
		if key, ok := KeyOf(typed); ok {
			t.Errorf("%q is taken for the phrase %q", typed, key)
		}
	}
}
