package webhook

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/trending"
)

// minGrace keeps an item that wavers in a short window from being announced again and again.
const minGrace = 10 * time.Minute

func hashOf(text string) int64 { return int64(xxh3.HashString(text)) }

// announce queues a message for each item of a rising list that is not part of a known burst.
//
// A burst ends one window and one grace period after its item was last listed. The window is needed because a
// series without new counts is not scanned, though its items stay listed for that long. A stored end is moved
// forward only when less than half of the grace period is left, so most lists cause no write.
func (s *scanner) announce(ctx context.Context, series string, list *trending.Result) error {
	// Where events name no users, rising counts the events instead.
	items := slices.DeleteFunc(slices.Clone(list.Items), func(it trending.Item) bool { return cmp.Or(it.Users, it.ApproxCount) < s.key.MinUsers })
	if len(items) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, sqlTimeout)
	defer cancel()
	now, grace := s.opts.Now(), max(s.window, minGrace)
	ends, err := s.burstEnds(ctx, s.queue.db.Read, series)
	fresh := now.Add(s.window + grace/2).UnixMilli()
	if err != nil || !slices.ContainsFunc(items, func(it trending.Item) bool { return ends[hashOf(it.Key)] < fresh }) {
		return err
	}
	return s.queue.update(ctx, s.key.name, func(ctx context.Context, tx *sql.Tx, h *hook) error {
		ends, err := s.burstEnds(ctx, tx, series)
		if err != nil || h.scanKey() != s.key {
			return err
		}
		var messages []message
		var hashes []int64
		for _, it := range items {
			if hashes = append(hashes, hashOf(it.Key)); ends[hashOf(it.Key)] < now.UnixMilli() {
				messages = append(messages, message{event: trendRising, at: now.UnixMilli(), subject: burstSubject(list, s.key.Window, it)})
			}
		}
		if err := s.saveBursts(ctx, tx, series, hashes, now.Add(s.window+grace)); err != nil {
			return err
		}
		return s.queue.push(ctx, tx, h, messages)
	})
}

// burstEnds returns when each known burst of a series ends, by the hash of its item.
func (s *scanner) burstEnds(ctx context.Context, q sqldb.Querier, series string) (map[int64]int64, error) {
	ends := map[int64]int64{}
	return ends, sqldb.Each(ctx, q, func(rows *sql.Rows) error {
		var item, end int64
		err := rows.Scan(&item, &end)
		ends[item] = end
		return err
	}, `SELECT item, ends_at FROM tl_webhook_bursts WHERE webhook = $1 AND series = $2`, s.key.name, hashOf(series))
}

// saveBursts sets the end of some bursts, given by the hashes of their items.
func (s *scanner) saveBursts(ctx context.Context, tx *sql.Tx, series string, items []int64, end time.Time) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO tl_webhook_bursts (webhook, series, item, ends_at)
		SELECT CAST($1 AS text), CAST($3 AS bigint), CAST(CAST(value AS text) AS bigint), CAST($4 AS bigint) FROM `+s.queue.jsonArrayRows()+` WHERE true
		ON CONFLICT (webhook, series, item) DO UPDATE SET ends_at = excluded.ends_at`, s.key.name, toJSON(items), hashOf(series), end.UnixMilli())
	return err
}
