//go:build citus

package webhook_test

import (
	"testing"

	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/testserver"
)

func TestCitusDistributedBeforeTheWebhooksMigration(t *testing.T) {
	const versionBeforeWebhooks = 9
	url := testserver.StartCitus(t).NewDatabase(t)
	db, err := sqldb.OpenUnmigrated(t.Context(), url, true)
	must(t, err)
	defer db.Close()
	must(t, db.MigrateTo(t.Context(), versionBeforeWebhooks))
	must(t, db.Distribute(t.Context()))

	r := newReceiver(t, nil)
	s := newSite(t, url, "all")
	s.say("ada", "skipped")
	s.do("PUT /v1/webhooks/app", `{"url": %q, "secret": %q, "events": ["notification.created", "user.erased", "trend.rising"]}`, r.URL, secret)
	s.do("PUT /v1/users/bob/likes/"+s.tag("eclipse", 6)[0], "")
	r.await(2)
	s.do("POST /v1/users/bob/erasure", "")
	s.drain("app")
	r.want("type", "trend.rising", "notification.created", "user.erased")
	s.do("DELETE /v1/webhooks/app", "")
}
