package timeline

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
)

const keyLifetime = 24 * time.Hour

// receipt is the first answer to an idempotency key.
type receipt struct {
	request string
	tweet   int64
	status  int64 // 1 if the request created the tweet
}

// digest returns a short hash that no two lists of parts share.
func digest(parts ...string) string {
	var joined []byte
	for _, part := range parts {
		joined = append(binary.AppendUvarint(joined, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(joined)
	return base64.RawURLEncoding.EncodeToString(sum[:16])
}

func (p *post) setKey(key string) error {
	if len(key) > maxKeyBytes {
		return fault.Invalid.New("Idempotency-Key is %d bytes long; the limit is %d", len(key), maxKeyBytes)
	}
	if key != "" {
		p.key = digest(key)
		p.request = digest(p.user, p.text, p.media, p.metadata, p.external, p.at.UTC().Format(time.RFC3339Nano), p.sharesText)
	}
	return nil
}

func (t *txn) loadReceipts(posts []*post) (map[string]receipt, error) {
	var keys []string
	for _, p := range posts {
		if p.key != "" {
			keys = append(keys, p.key)
		}
	}
	receipts := map[string]receipt{}
	var key string
	var r receipt
	err := t.each(t.ctx, probe("t.key, t.request, t.tweet_id, t.status", "tl_tweet_keys", `t.key = v.key AND t.at + 0 > $1`,
		t.now.Add(-keyLifetime).UnixMilli()).over("key", keys), // "+ 0" rules out the index on at.
		func() { receipts[key] = r }, &key, &r.request, &r.tweet, &r.status)
	return receipts, err
}

func (t *txn) saveReceipts(keys []string, receipts map[string]receipt) error {
	var requests []string
	var tweets, statuses []int64
	for _, key := range keys {
		r := receipts[key]
		requests, tweets, statuses = append(requests, r.request), append(tweets, r.tweet), append(statuses, r.status)
	}
	return t.exec(t.ctx, query(`INSERT INTO tl_tweet_keys (key, request, tweet_id, status, at) SELECT v.*, CAST($1 AS bigint) FROM v WHERE true
		ON CONFLICT (key) DO UPDATE SET request = excluded.request, tweet_id = excluded.tweet_id, status = excluded.status, at = excluded.at`,
		t.now.UnixMilli()).over("key, request, tweet_id, status", keys, requests, tweets, statuses))
}
