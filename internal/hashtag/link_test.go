package hashtag

import (
	"strings"
	"testing"
)

func TestLinksAreNormalised(t *testing.T) {
	for text, want := range map[string]string{
		"HTTPS://News.Example.COM:443/Path?id=7&UTM_Source=x&fbclid=y#top": "https://news.example.com/Path?id=7",
		"example.com, and https://example.com/?utm_medium=a":               "https://example.com/",
		"http://example.com:8080/a?b=1&a=2":                                "http://example.com:8080/a?b=1&a=2",
		"https://example.org/Köln https://example.org/K%c3%b6ln":           "https://example.org/K%C3%B6ln",
		"https://example.org/a%2Fb https://example.org/a/b":                "https://example.org/a%2Fb https://example.org/a/b",
		"https://Bücher.example/":                                          "https://xn--bcher-kva.example/",
		"https://youtu.be/abc?si=1&t=30 https://example.com/?si=1":         "https://youtu.be/abc?t=30 https://example.com/?si=1",
		"https://example.com/#/inbox":                                      "https://example.com/#/inbox",
		"https://example.com/" + strings.Repeat("a", MaxLinkBytes):         "",
	} {
		if got := strings.Join(Links(text), " "); got != want {
			t.Errorf("%.80q has %q, want %q", text, got, want)
		}
		for link := range strings.FieldsSeq(want) {
			if again, _ := NormalLink(link); again != link {
				t.Errorf("%q is normalised again, to %q", link, again)
			}
		}
	}
}
