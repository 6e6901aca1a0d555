package webhook

import (
	"strings"
	"testing"
	"time"

	"github.com/trendline/trendline/trending"
)

const testKey = "YSBrZXkgb2YgdGhpcnR5LXR3byBieXRlcywgaGVyZS4="

func TestASecretAsPeoplePasteIt(t *testing.T) {
	for _, text := range []string{testKey, "whsec_" + testKey + "\r\n", " whsec_" + testKey + " ", testKey[:20] + "\n" + testKey[20:], strings.TrimRight(testKey, "=")} {
		h := &hook{url: "http://receiver.test/", secret: "whsec_" + testKey, oldSecret: "earlier", events: "user.erased"}
		want := *h
		if err := (Change{URL: new(h.url + " \n"), Secret: &text}).applyTo(h, time.Now()); err != nil || *h != want {
			t.Errorf("%q gave %+v, %v", text, h, err)
		}
	}
	for text, cause := range map[string]string{
		"whsec_": "it is empty", "hunter22": "it has 6", strings.Repeat("ab", 64): "it has 96",
		"-_" + testKey[2:]: "not standard base64", `"` + testKey + `"`: "not standard base64",
	} {
		if _, err := parseSecret(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", text, err, cause)
		}
	}
}

func TestTheSameSettingsEndOnlyAPauseByTheReceiver(t *testing.T) {
	for pausedBy, want := range map[string]string{"": "", pausedByRequest: pausedByRequest, "restore": "restore", pausedByReceiver: ""} {
		h := &hook{url: "http://receiver.test/", secret: "whsec_" + testKey, events: "user.erased", pausedBy: pausedBy, retryAt: 1}
		err := Change{URL: new(h.url), Secret: new(h.secret), Events: []string{h.events}}.applyTo(h, time.Now())
		if err != nil || h.pausedBy != want || (h.retryAt == 0) != (pausedBy == pausedByReceiver) {
			t.Errorf("paused by %q: got %+v, %v", pausedBy, h, err)
		}
	}
}

func TestNothingOfAPhraseLastsEightDays(t *testing.T) {
	if _, err := (Rising{Category: "Tweet:Phrase", Window: "25h"}).resolve(time.Now()); err == nil || !strings.Contains(err.Error(), "at most 24h") {
		t.Errorf("a long window gave %v", err)
	}
	subject := burstSubject(&trending.Result{Category: "tweet:phrase"}, "1h", trending.Item{Item: "tested positive", Key: "tested positive"})
	if strings.Contains(subject, "positive") {
		t.Errorf("the message holds %s", subject)
	}
}
