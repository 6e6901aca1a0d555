package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/trendline/trendline/internal/testserver"
)

// club has a file of each kind, in the order of importing. Tweet 3 is older than the tweet that it answers.
var club = []struct{ kind, file string }{
	{"users", "id,name,avatar_url,protected,suspended,metadata\nada,Ada,https://e.org/a,true,,\"{\"\"k\"\":[{\"\"id\"\":1}]}\"\nbob,Bob,,false,,\nsam,Sam,,,yes,\n"},
	{"groups", "id,name,owner_id,is_private\nrun,Runners,bob,1\n0,Open,,0\n"},
	{"members", "group_id,user_id\nrun,cy\n0,dee\n"},
	{"follows", "follower,followee\nbob,ada\ncy,bob\ndee,cy\n"},
	{"requests", "requester,target\ndee,ada\n"},
	{"mutes", "muter,muted\ncy,sam\n"},
	{"blocks", "blocker,blocked\nsam,dee\n"},
	{"tweets", `id,user_id,text,created_at,reply_to,quote_of,repost_of,visibility,group,mentions,edited_at
9,dee,,2024-03-09,,,8,,,,
8,cy,a quote #Open,2024-03-08,,1314327220505268224,,public,,@dee,2024-03-09
7,cy,under a deleted one #Shut,2024-03-07,6,,,,,,
6,bob,for followers #Shut,2024-03-06,,,,followers,,,
5,cy,in the group too #Shut,2024-03-05,4,,,,,,
4,bob,in the group #Shut,2024-03-04,,,,,run,,
3,dee,early,2024-03-01,1314327220505268224,,,,,,
1314327220505268224,bob,hello @cy,2024-03-02,,,,,,,
2,ada,protected #Shut,2024-03-02,,,,,,,
1,dee,open group,2024-03-01,,,,,0,,
`},
	{"likes", "user_id,tweet,emoji,created_at\ncy,1314327220505268224,🔥,2024-03-10\ndee,9,,2024-03-11\ncy,4,,2024-03-12\n"},
	{"bookmarks", "user_id,post_id,created_at\ndee,8,2024-03-10\n"},
	{"lists", "owner_id,list,member_id\ndee,mates,bob\ndee,mates,ada\ncy,empty,\n"},
	{"tags", "user_id,hashtag\nbob,#Open\ndee,shut\n"},
}

func (s target) get(path string) (int, gjson.Result) {
	s.t.Helper()
	req, _ := http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.url+path, nil)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		s.t.Fatal(err)
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(resp.Body)
	return resp.StatusCode, gjson.ParseBytes(body)
}

func TestEveryKindMovesToAnotherServer(t *testing.T) {
	from, piped, filed := startTarget(t, ""), startTarget(t, testserver.PostgresURL(t)), startTarget(t, "")
	for _, k := range club {
		file := savedAs(t, k.kind, k.file)
		from.imports(fmt.Sprintf(": %d stored", strings.Count(k.file, "\n")-1), k.kind, file)
		from.imports(": 0 stored", k.kind, file)
	}
	if err := from.Timelines.Delete(t.Context(), "", "ext:6"); err != nil {
		t.Fatal(err)
	}
	for _, k := range club {
		lines, _ := from.command(0, "", "export", k.kind)
		file := savedAs(t, k.kind, lines)
		for _, other := range club {
			if other != k {
				filed.command(exitFailure, "", "import", other.kind, file)
			}
		}
		piped.command(0, lines, "import", k.kind, "-")
		filed.imports(" 0 bad", k.kind, file)
		for _, to := range []target{piped, filed} {
			to.imports(": 0 stored", k.kind, file)
			if again, _ := to.command(0, "", "export", k.kind); again != lines {
				t.Errorf("%s went in as\n%sand came out as\n%s", k.kind, lines, again)
			}
		}
	}
	const lasting = "[tweets,name,followers,following]" // A poll_id is one server's own.
	const all = "/v1/tweets?ids=ext:1,ext:2,ext:3,ext:4,ext:5,ext:6,ext:7,ext:8,ext:9,ext:1314327220505268224&viewer="
	for viewer, sees := range map[string]string{"dee": "1 3 8 9", "cy": "1 3 4 5 7 8 9", "bob": "1 2 3 4 5 7 8 9"} {
		_, got := from.get(all + viewer)
		if ids := fmt.Sprint(got.Get("tweets.#.external_id").Array()); ids != "["+sees+" 1314327220505268224]" {
			t.Errorf("%s sees %s", viewer, ids)
		}
		for _, path := range []string{all + viewer, "/v1/users/" + viewer + "/home", "/v1/users/" + viewer + "/likes", "/v1/users/" + viewer + "/bookmarks", "/v1/users/" + viewer} {
			status, want := from.get(path)
			for i, to := range []target{piped, filed} {
				if _, got := to.get(path); got.Get(lasting).Raw != want.Get(lasting).Raw || status != http.StatusOK {
					t.Errorf("%s is %d\n%s\nand on server %d\n%s", path, status, want.Raw, i, got.Raw)
				}
			}
		}
	}
	if _, got := filed.get("/v1/tweets/ext:1314327220505268224"); got.Get("[reply_count,quote_count,reactions,mentions]").Raw != `[1,1,{"🔥":1},["cy"]]` {
		t.Errorf("the tweet is %s", got.Raw)
	}
}

func TestAThreadMayComeInAnyOrder(t *testing.T) {
	const depth, header = 6000, "id,user,text,reply_to,retweet_of,visibility\n"
	rows := []string{"0,ada,root,,\n", fmt.Sprintf("rt,cy,,,%d\n", depth), "under rt,ada,x,rt,\n", "a,ada,circle,b,\n", "b,ada,circle,a,\n"}
	for i := 1; i <= depth; i++ {
		rows = append(rows, fmt.Sprintf("%d,bob,reply,%s,\n", i, strings.Replace(fmt.Sprint(" ", i-1), " 0", "ext:0", 1)))
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	s, args := startTarget(t, testserver.PostgresURL(t)), []string{"import", "tweets"}
	for part := range slices.Chunk(rows, len(rows)/2+1) {
		args = append(args, savedAs(t, "posts.csv", header+strings.Join(part, "")))
	}
	for _, want := range []string{"6,003 stored, 0 already there, 2 bad", "0 stored, 6,003 already there, 2 bad"} {
		if out, said := s.command(exitBadRows, "", args...); !strings.Contains(out, want) {
			t.Fatalf("got %s%.1000s", out, said)
		}
	}
	// A later file finds its parent on the server.
	s.imports("1 stored", "tweets", savedAs(t, "more.csv", header+"more,cy,late,6000,,\n"))
	if _, got := s.get("/v1/tweets/ext:6000"); got.Get("[reply_count,retweet_count]").Raw != "[2,1]" {
		t.Errorf("the last reply is %s", got.Raw)
	}
}

func TestNothingPrivateIsPublishedByAnImport(t *testing.T) {
	s := startTarget(t, "")
	for _, file := range []string{
		"id,user,text,visibility,reply_to\n2,bob,an answer,public,1\n1,ada,a message,direct,\n",
		"id,user,text,deleted,is_private,reply_to\n2,bob,an answer,,,1\n1,ada,gone,true,true,\n",
		"id,user,text,visibility,reply_to\n2,bob,its parent's id is damaged,,1.3E+18\n1314327220505268224,ada,a message,direct,\n",
		"id,user,text,group_id\n1,ada,before its group,7\n",
	} {
		if out, _ := s.command(exitBadRows, "", "import", "tweets", savedAs(t, "posts.csv", file)); !strings.Contains(out, ": 0 stored") {
			t.Errorf("%q: %s", file, out)
		}
	}
}
