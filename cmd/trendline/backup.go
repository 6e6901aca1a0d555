package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/trendline/trendline/internal/backup"
	"github.com/trendline/trendline/internal/counting/archive"
	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/platform/sqldb"
)

// backupFlags are shared by backup and restore.
type backupFlags struct {
	Dir       string `arg:"" help:"The backup's folder."`
	NoArchive bool   `help:"Copy only the database, for an archive that is kept safe in another way."`

	config.Storage `embed:"" group:"Storage"`
}

// Validate is called by the parser. It refuses the storage settings that serve would refuse.
func (f *backupFlags) Validate() error {
	settings := config.Defaults()
	settings.Storage = f.Storage
	return settings.Check()
}

func (f *backupFlags) options() backup.Options {
	return backup.Options{DatabaseURL: f.Database(), ArchiveURL: f.Archive(), NoArchive: f.NoArchive}
}

type backupCmd struct {
	backupFlags `embed:""`
}

func (*backupCmd) Help() string {
	return `Give it the server's storage settings. The server can keep running. The folder must be absent or empty.

Examples:

	trendline backup /backups/monday --data-dir /var/lib/trendline
	trendline backup /backups/monday --database-url postgres://trendline@db/trendline --archive-url s3://bucket/trendline`
}

func (c *backupCmd) Run(ctx context.Context, con *console) error {
	m, err := backup.Write(ctx, c.Dir, c.options())
	switch {
	case errors.Is(err, sqldb.ErrNoDatabase):
		return fmt.Errorf("%w: give the server's --data-dir or --database-url", err)
	case errors.Is(err, archive.ErrMissing):
		return fmt.Errorf("%w: give the server's --archive-url, or --no-archive", err)
	case err != nil:
		return err
	}
	fmt.Fprintf(con.out, "Backed up %s to %s.\n", describeBackup(m), c.Dir)
	return nil
}

// describeBackup says in words what a backup holds, for the middle of a sentence.
func describeBackup(m backup.Manifest) string {
	if !m.Archive {
		return fmt.Sprintf("%d rows, without the archive,", m.Rows())
	}
	return fmt.Sprintf("%d rows and %d archive files", m.Rows(), m.Files)
}
