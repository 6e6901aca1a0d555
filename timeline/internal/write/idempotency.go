package write

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"strconv"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/store"
)

const (
	keyLifetime = 24 * time.Hour
	maxKeyBytes = 512
)

// Digest returns a short hash that no two lists of parts share.
func Digest(parts ...string) string {
	var joined []byte
	for _, part := range parts {
		joined = append(binary.AppendUvarint(joined, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(joined)
	return base64.RawURLEncoding.EncodeToString(sum[:16])
}

func (p *Post) setKey(key string) error {
	if len(key) > maxKeyBytes {
		return fault.Invalid.New("Idempotency-Key is %d bytes long; the limit is %d", len(key), maxKeyBytes)
	}
	if c := &p.Content; key != "" {
		p.key = Digest(key)
		p.request = Digest(c.User, c.Text, c.Media, c.Metadata, c.External, p.At.UTC().Format(time.RFC3339Nano), p.Retweeted.Text)
		// A request that the first release could make keeps the hash that it had.
		if more := []string{p.Parent.Text, p.Quoted.Text, c.Group, c.Mentions}; c.FollowersOnly || strings.Join(more, "") != "" {
			p.request = Digest(append(more, p.request, strconv.FormatBool(c.FollowersOnly))...)
		}
	}
	return nil
}

// loadReceipts returns the receipts for the posts' keys, and deletes those that have expired.
func (t *txn) loadReceipts(posts []*Post) (map[string]store.Receipt, error) {
	var keys, expired []string
	for _, p := range posts {
		if p.key != "" {
			keys = append(keys, p.key)
		}
	}
	receipts, err := t.Receipts(t.ctx, keys)
	if err != nil {
		return nil, err
	}
	cutoff := t.began.Now.Add(-keyLifetime)
	for key, r := range receipts {
		if r.At <= cutoff.UnixMilli() {
			delete(receipts, key)
			expired = append(expired, key)
		}
	}
	return receipts, t.DeleteReceipts(t.ctx, expired, cutoff)
}

// repeat gives a post the answer that the first use of its idempotency key got.
func (p *Post) repeat(first store.Receipt, known *knownTweets) {
	if first.Request != p.request {
		p.refusal = fault.Conflict.New("this Idempotency-Key was used with another request")
		return
	}
	p.answer(known.byID[first.Tweet], known)
	p.Created = first.Created
}
