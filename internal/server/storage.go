package server

import (
	"context"
	"fmt"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/fold"
	"github.com/trendline/trendline/internal/platform/sqldb"
	"github.com/trendline/trendline/internal/server/redisclaim"
)

// inspectTimeout bounds how long a slow archive can delay the start.
const inspectTimeout = 3 * time.Second

// claimRedis makes sure that no other deployment uses the prefix. A private Redis needs no claim.
func (s *Server) claimRedis(ctx context.Context, db *sqldb.DB) (err error) {
	if s.settings.RedisURL == "" {
		return nil
	}
	if s.claim, err = redisclaim.Start(ctx, s.Redis.Client, db, s.settings.RedisPrefix, s.opts.Logger); err == nil {
		s.stops = append(s.stops, func(ctx context.Context) error { s.claim.Close(ctx); return nil })
	}
	return err
}

// claimedSnapshots saves snapshots of buckets only after it has verified the claim on Redis. That keeps
// counts to which another deployment has added out of SQL.
type claimedSnapshots struct {
	fold.Snapshots
	claim    *redisclaim.Claim
	noRivals bool
}

func (c claimedSnapshots) Save(ctx context.Context, snapshots []bucket.Snapshot, now time.Time) error {
	if !c.noRivals {
		if err := c.claim.AwaitRivals(ctx); err != nil {
			return err
		}
	}
	if err := c.claim.Verify(ctx); err != nil {
		return err
	}
	return c.Snapshots.Save(ctx, snapshots, now)
}

// watchArchive finds out whether the archive is there and this database's, and keeps doing so.
func (s *Server) watchArchive(ctx context.Context) error {
	if s.opts.ClaimArchive {
		if err := s.Archive.Claim(ctx); err != nil {
			return fmt.Errorf("--claim-archive: %w", err)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, inspectTimeout)
	defer cancel()
	s.Archive.Inspect(ctx)
	s.runUntilClose(s.Archive.Watch)
	return nil
}

// storageMetrics reports the faults of storage that an instance outlives and an operator must mend.
func (s *Server) storageMetrics(put func(name string, value float64, help string)) {
	put("disk_full", flag(s.eventLog.DiskFull()), "1 while the database's disk has no room.")
	put("archive_missing", flag(s.Archive.Missing()), "1 while the archive lacks files that the database names.")
	put("archive_claimed_elsewhere", flag(s.Archive.ClaimedElsewhere()), "1 while another database holds the archive.")
	put("redis_claimed_elsewhere", flag(s.claim != nil && s.claim.Elsewhere()), "1 while another deployment holds the Redis prefix.")
}

// storageStatus gives those metrics as a member of the status.
func storageStatus(m map[string]float64) map[string]bool {
	status := map[string]bool{}
	for _, name := range []string{"disk_full", "archive_missing", "archive_claimed_elsewhere", "redis_claimed_elsewhere"} {
		status[name] = m[name] == 1
	}
	return status
}
