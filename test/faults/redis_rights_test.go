package faults

import (
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/trendline/trendline/internal/platform/redisconn"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/test/internal/rig"
)

// documentedRule returns the ACL rule of docs/redis.md, whose password is PASSWORD.
func documentedRule(t *testing.T) string {
	page, err := os.ReadFile(filepath.Join(testserver.Root(), "docs", "redis.md"))
	testserver.Must(t, err)
	found := regexp.MustCompile(`(?m)^ACL SETUSER trendline (.+)$`).FindSubmatch(page)
	if found == nil {
		t.Fatal("docs/redis.md has no ACL rule")
	}
	return string(found[1])
}

// asUser is an instance whose user has rule on each node, and which knows only the first node's address.
func asUser(t *testing.T, rule string, nodes ...*testserver.Redis) *stage {
	for _, node := range nodes {
		node.SetUser(rule)
	}
	s := &stage{t: t, redis: nodes[0], admin: nodes[0].Client(), site: rig.NewSite(t, "", nodes[0].UserURL("PASSWORD"))}
	s.add(1).open()
	return s
}

// expectNothingDenied fails if Redis has denied anything that the server cannot do without.
func (s *stage) expectNothingDenied(nodes ...*testserver.Redis) {
	for _, node := range nodes {
		entries, err := node.Client().ACLLog(s.t.Context(), 128).Result()
		s.must(err)
		for _, entry := range entries {
			if command, _, _ := strings.Cut(entry.Object, "|"); command != "info" && command != "client" {
				s.t.Errorf("Redis denied the %s %s", entry.Reason, entry.Object)
			}
		}
	}
}

func TestUnderTheDocumentedRedisRule(t *testing.T) {
	testserver.Long(t)
	t.Parallel()
	node := testserver.StartRedis(t)
	s := asUser(t, documentedRule(t), node)
	s.survive(flushScriptsOnce)
	s.expectNothingDenied(node)
	s.survive(revokeScripting)
}

// Granting only what the refusal names proves that the check at the start misses no command.
func TestTheRightsThatARefusalNamesAreEnough(t *testing.T) {
	testserver.Long(t)
	t.Parallel()
	node := testserver.StartRedis(t)
	node.SetUser("on >PASSWORD ~tl:* +ping +eval")
	_, err := redisconn.Open(t.Context(), node.UserURL("PASSWORD"), "tl", slog.New(slog.DiscardHandler))
	if err == nil {
		t.Fatal("a user without rights was accepted")
	}
	s := asUser(t, strings.Join(regexp.MustCompile(`\+\S+`).FindAllString(err.Error(), -1), " "), node)
	s.must(s.admin.ACLLogReset(t.Context()).Err())
	s.survive(flushScriptsOnce)
	s.survive(flushAfterArchiving)
	s.expectNothingDenied(node)
}

func flushScriptsOnce(s *stage) { s.must(s.admin.ScriptFlush(s.t.Context()).Err()) }

// revokeScripting takes the right to run scripts from every user, and gives it back.
func revokeScripting(s *stage) {
	setAll := func(rule string) {
		users, err := s.admin.ACLUsers(s.t.Context()).Result()
		s.must(err)
		for _, user := range users {
			s.must(s.admin.ACLSetUser(s.t.Context(), user, rule).Err())
		}
	}
	reports := func(refused bool) {
		for _, i := range s.instances {
			s.Until(func() error {
				up, status, ready := i.Metric("trendline_redis_up"), i.Get("/v1/status"), i.Get("/readyz")
				return rig.Want((up == 0) == refused && strings.Contains(string(status.Body), "+@scripting") == refused &&
					ready.Status == http.StatusOK && strings.Contains(string(ready.Body), `"redis":"refused"`) == refused,
					"redis_up is %v, the status %s, and readiness %s", up, status, ready)
			})
		}
	}
	setAll("-@scripting")
	reports(true)
	s.workWithoutRedis()
	setAll("+@scripting")
	reports(false)
}
