package importer

import (
	"slices"
	"testing"
)

func TestColumnsOfListsAndTags(t *testing.T) {
	const entry = `{"user_id":"ada","list":"1.0","member":"bob"}`
	for _, test := range []struct {
		opts       Options
		text, line string
	}{
		{Options{Kind: "lists"}, "user_id,list_name,member_id\nada,1.0,bob\n", entry},
		{Options{Kind: "lists"}, "user_id,list,owner_id\nbob,1.0,ada\n", entry},
		{Options{Kind: "lists", User: "ada", Columns: []string{"list", "member"}}, "1.0,bob\n", entry},
		{Options{Kind: "lists"}, "user_id,list,member\nada,empty,\n", `{"user_id":"ada","list":"empty"}`},
		{Options{Kind: "tags"}, "user,hashtag\nada,#Run\n", `{"user_id":"ada","tag":"#Run"}`},
	} {
		if got := importTexts(t, test.opts, test.text); got.err != nil || !slices.Equal(got.lines, []string{test.line}) {
			t.Errorf("%q: sent %q, with error %v", test.text, got.lines, got.err)
		}
	}
	for kind, text := range map[string]string{"lists": "user_id,list,person\nada,a,bob\n", "tags": "user_id,post_id,tag\nada,1,run\n"} {
		if got := importTexts(t, Options{Kind: kind}, text); got.err == nil {
			t.Errorf("%q was sent as the %s %q", text, kind, got.lines)
		}
	}
}
