package fold

import (
	"context"
	"time"

	"github.com/trendline/trendline/internal/counting/bucket"
	"github.com/trendline/trendline/internal/counting/record"
)

// Log is what folding needs of an event log.
type Log interface {
	// Partitions lists every partition, keeping up this instance's leases as it goes.
	Partitions(ctx context.Context) ([]record.Partition, error)
	// Read returns some of the records in [from, to), starting at from. It returns
	// none if that one has been deleted, and nil in place of one that is corrupt.
	Read(ctx context.Context, partition int, from, to int64) ([][]byte, error)
	// Consumed says that the records before pos have left the backlog.
	Consumed(partition int, pos int64)
	// Backlog is the size of the records that this instance has appended and not consumed.
	Backlog() int64
	// SetFolded moves a partition's folded position forward to pos.
	SetFolded(ctx context.Context, partition int, pos int64) error
	// Release gives up the leases.
	Release(ctx context.Context) error
}

// Snapshots keeps a durable copy of each bucket. A bucket that was never saved has an empty snapshot.
// If the bucket's category was ever removed, the empty snapshot has the marks of the removal, so that
// the records before it are skipped.
type Snapshots interface {
	// Marks returns the marks of some buckets' snapshots.
	Marks(ctx context.Context, ids []bucket.ID) ([]record.Positions, error)
	// Load returns some buckets' snapshots.
	Load(ctx context.Context, ids []bucket.ID) ([]bucket.Snapshot, error)
	// Save stores some snapshots until their buckets expire, measured from now. It skips a snapshot if
	// the stored one has counted further. It returns bucket.ErrMoved if each of the two has counted
	// something that the other has not.
	Save(ctx context.Context, snapshots []bucket.Snapshot, now time.Time) error
	// Catalog returns the marks of a series' snapshots, and those of its category's removal.
	Catalog(ctx context.Context, series string) (saved map[bucket.ID]record.Positions, removed record.Positions, err error)
	// List returns the next buckets that have snapshots, in an order of its own that starts
	// at the zero ID.
	List(ctx context.Context, after bucket.ID, limit int) ([]bucket.ID, error)
	// Approximate lists the hours that start before a minute, and whose snapshots are approximate.
	Approximate(ctx context.Context, before int64) ([]bucket.ID, error)
	// Scan calls fn for every count of a bucket in the archive and the log, and returns the marks of
	// those counts.
	Scan(ctx context.Context, id bucket.ID, fn func(*record.Count) error) (record.Positions, error)
}
