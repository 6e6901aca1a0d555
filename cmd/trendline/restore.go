package main

import (
	"context"
	"fmt"
	"time"

	"github.com/trendline/trendline/internal/backup"
)

type restoreCmd struct {
	backupFlags `embed:""`
	KeepSchema  bool `help:"Do not migrate the database, so that the release which wrote it can start on it."`
}

func (*restoreCmd) Help() string {
	return `Give it the storage settings that the server will have. The database must be empty, and may be of the other kind.
The restored database claims the archive, so for a trial beside a running deployment, name another archive.

Examples:

	trendline restore /backups/monday --data-dir /var/lib/restored
	trendline restore /backups/monday --database-url postgres://trendline@db/restored --archive-url s3://bucket/restored`
}

func (c *restoreCmd) Run(ctx context.Context, con *console) error {
	opts := c.options()
	opts.KeepSchema = c.KeepSchema
	restored, err := backup.Restore(ctx, c.Dir, opts)
	if err != nil {
		return err
	}
	fmt.Fprintf(con.out, "Restored %s as of %s.\n", describeBackup(restored.Manifest), restored.TakenAt.Format(time.RFC3339))
	if n := restored.Webhooks(); n > 0 {
		fmt.Fprintf(con.out, "Webhooks are paused (%d in all). Resume each with PUT /v1/webhooks/NAME {\"paused\": false}.\n", n)
	}
	for _, path := range restored.MissingFiles {
		fmt.Fprintln(con.err, "trendline: the archive lacks", path)
	}
	if restored.ArchiveMissing {
		fmt.Fprintln(con.err, "trendline: the archive is missing: until it is copied here, nothing is archived and exact counts of its hours fail")
	}
	return nil
}
