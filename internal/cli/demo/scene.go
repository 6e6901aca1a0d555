package demo

import (
	"context"
	"fmt"
	"net/http"
)

// The viewer follows the hermit, and is followed by the mole.
const hermit, mole = "demo_hermit", "demo_mole"

var (
	protectedUsers = map[string]profile{
		hermit: {Name: "Hattie Hermit", Metadata: bio("Between shells. Followers only, please."), Protected: true},
		mole:   {Name: "Mo Mole", Metadata: bio("Keeps a low profile."), Protected: true},
	}
	protectedFollows = []follow{{viewer, hermit}, {hermit, viewer}, {"demo_heron", hermit}, {"demo_wombat", mole}, {"demo_beaver", mole}}

	latecomers = []string{"demo_sloth", "demo_raven", mole}
)

// protect sets the protected profiles. An import would refuse one that was made public after an earlier run.
func (d *Demo) protect(ctx context.Context) error {
	for id, p := range protectedUsers {
		if err := d.act(ctx, http.MethodPatch, "/v1/users/"+id, p, nil); err != nil {
			return err
		}
	}
	return nil
}

// playScene does one of everything that users can do, so that the top of the viewer's home,
// and each of the viewer's other views, has an example. It calls the ordinary routes, because
// an import notifies nobody.
func (d *Demo) playScene(ctx context.Context) (err error) {
	do := func(method, path string, body any) {
		if err == nil {
			err = d.act(ctx, method, "/v1/"+path, body, nil)
		}
	}
	put := func(path string) { do(http.MethodPut, path, nil) }
	said := 0
	// say returns a name for the tweet. If the tweet is refused, so is whatever uses that name.
	say := func(t tweet) string {
		said++
		t.ExternalID = fmt.Sprintf("demo-%d-scene-%d", d.sentUntil.UnixMilli(), said)
		do(http.MethodPost, "tweets", t)
		return "ext:" + t.ExternalID
	}
	applaud := func(id string, fans []string, emoji ...string) {
		for i, fan := range fans {
			if err == nil {
				err = d.like(ctx, fan, id, append(emoji, "")[min(i, len(emoji))])
			}
		}
	}

	put("users/" + viewer + "/tags/CometWatch")
	for _, builder := range []string{"demo_beaver", "demo_wombat", "demo_marmot"} {
		put("users/" + viewer + "/lists/Builders/members/" + builder)
	}
	for _, user := range []string{"demo_raven", "demo_jackdaw"} {
		put("users/" + user + "/following/" + hermit)
	}
	say(tweet{UserID: mole, Text: "Took a wrong turn, and now have a second kitchen."})
	say(tweet{UserID: "demo_lynx", Text: "Between us: the ear tufts take an hour every morning.", Visibility: "followers"})
	say(tweet{UserID: hermit, Text: "Viewed three shells today. The one with the sea view had a tenant."})

	tip := say(tweet{UserID: "demo_beaver", Text: "Rule one of building: always blame the rivet."})
	do(http.MethodPatch, "tweets/"+tip, map[string]string{"text": "Rule one of building: always blame the river. #DamGoodWork"})
	applaud(tip, users[3:14], "😂", "😂")
	put("users/" + viewer + "/bookmarks/" + tip)

	own := say(tweet{UserID: viewer, Text: "Juggled four pebbles at once this morning. Witnesses, please come forward."})
	applaud(own, users[1:16], "👏", "👏", "👏", "🔥")
	for _, fan := range []string{"demo_zebra", "demo_okapi"} {
		do(http.MethodPost, "tweets/"+own+"/retweets", tweet{UserID: fan})
	}
	for _, user := range latecomers {
		put("users/" + user + "/following/" + viewer)
	}
	doubt := say(tweet{UserID: "demo_heron", Text: "I saw three. One of them was a snail.", ReplyTo: own})
	applaud(doubt, users[4:9], "😂")
	say(tweet{UserID: "demo_tanuki", Text: "And how is the snail taking it?", ReplyTo: doubt})
	say(tweet{UserID: "demo_fennec", Text: "Is the swim still on tomorrow, @" + viewer + "? Asking for my ears."})
	applaud(say(tweet{UserID: "demo_quokka", Text: "Proud to say that I knew her when it was two.", QuoteOf: own}), users[5:9], "🎉")
	return err
}
