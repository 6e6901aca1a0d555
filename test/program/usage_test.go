package program

import (
	"net"
	"regexp"
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/server/servertest"
)

func TestMistakesGetAdvice(t *testing.T) {
	t.Parallel()
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer busy.Close()
	for _, row := range []struct{ env, args, want string }{
		{"TRENDLINE_REDIS_ULR=hunter2", "serve", "did you mean TRENDLINE_REDIS_URL?"},
		{"", "serve --redis-ulr=hunter2", `did you mean "--redis-url"`},
		{"", "sevre", `did you mean "serve"`},
		{"TRENDLINE_API_KEY=hunter2", "serve", "did you mean TRENDLINE_API_KEYS?"},
		{"TRENDLINE_API_KEYS=hunter2", "serve", "needs at least 32"},
		{"TRENDLINE_JWT_SECRET=hunter2", "serve", "needs TRENDLINE_API_KEYS"},
		{"TRENDLINE_JWT_SECRET=hunter2", "token ada", "needs at least 32"},
		{"TRENDLINE_JWT_SECRET=hunter2", "token ada --moderator", "needs TRENDLINE_JWT_MODERATOR"},
		{"TRENDLINE_JWKS_URL=http://127.0.0.1:1/keys?hunter2", "serve", "TRENDLINE_JWKS_URL needs TRENDLINE_API_KEYS"},
		{"TRENDLINE_ADDR=0.0.0.0:0", "serve", "set TRENDLINE_API_KEYS"},
		{"TRENDLINE_ADDR=" + busy.Addr().String(), "serve", "--addr"},
		{"TRENDLINE_RATE_LIMIT_READ=600", "serve", "600/1m"},
		{"TRENDLINE_CORS_ORIGINS=app.example.com", "serve", "https://app.example.com"},
		{"TRENDLINE_DATABASE_URL=mysql://me:hunter2@127.0.0.1/db", "serve", "postgres://"},
	} {
		env := strings.Fields("TRENDLINE_ADDR=127.0.0.1:0 " + row.env)
		out, err := output(t.TempDir(), env, append([]string{servertest.Binary(t)}, strings.Fields(row.args)...)...)
		if err == nil || !strings.Contains(out, row.want) || strings.Contains(out, "hunter2") {
			t.Errorf("%s %s: got %v %q, want %q", row.env, row.args, err, out, row.want)
		}
	}
}

func TestHelpVersionAndCompletion(t *testing.T) {
	t.Parallel()
	binary := servertest.Binary(t)
	contains(t, succeed(t, "", nil, binary, "--version"), "trendline ")
	complete := func(words string) string {
		return succeed(t, "", nil, "bash", "-c", `source <("$0" completion bash); COMP_WORDS=("$0"); COMP_LINE=$1; COMP_POINT=${#1}
			_trendline; echo $(printf '%s\n' "${COMPREPLY[@]}" | sort)`, binary, words)
	}
	contains(t, complete("trendline serve --redis-"), "--redis-prefix --redis-url")
	contains(t, complete("trendline top --by d"), "decay")
	contains(t, complete("trendline import tw"), "tweets")
	contains(t, complete("trendline import li"), "likes")
	contains(t, complete("trendline export b"), "blocks bookmarks")
	for _, command := range []string{"import", "export"} {
		help := strings.Join(strings.Fields(succeed(t, "", nil, binary, command, "--help")), " ")
		contains(t, help, ": users, groups, members, follows, requests, mutes, blocks, tweets, likes, bookmarks, lists, tags.")
	}
	for _, command := range []string{"serve", "import", "export", "top", "demo", "recount", "token", "completion"} {
		contains(t, complete("trendline "+command[:2]), command)
		if help := succeed(t, "", nil, binary, command, "--help"); !regexp.MustCompile(`(?s)Examples?:.*trendline ` + command).MatchString(help) {
			t.Errorf("%s --help has no example:\n%s", command, help)
		}
	}
}
