package kafka

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/trendline/trendline/internal/counting/eventjson"
	"github.com/trendline/trendline/internal/counting/ingest"
	"github.com/trendline/trendline/internal/platform/fault"
)

var errCursorWentBack = errors.New("a cursor went back, as after a restore of the database")

// countPartition moves a partition's cursor past the fetched records, counting
// those that nobody has counted yet. It waits out a database that is down.
func (m *member) countPartition(ctx context.Context, p kgo.FetchPartition) error {
	last := p.Records[len(p.Records)-1]
	bad := map[int64]rejection{}
	for most, failing := len(p.Records), false; ; {
		at := m.cursor(p.Partition)
		first := slices.IndexFunc(p.Records, func(r *kgo.Record) bool { return r.Offset >= at })
		if first < 0 {
			m.reader.MarkCommitRecords(last)
			return nil
		}
		records := p.Records[first:min(first+most, len(p.Records))]
		err := m.count(ctx, at, records, bad)
		switch {
		case err == nil:
			m.advance(p.Partition, records[len(records)-1].Offset+1)
			most = min(2*most, len(p.Records))
		case errors.Is(err, ingest.ErrCursorMoved):
			// Another member was here first, or our own commit went through and its reply was lost.
			stored, err := m.pipeline.Cursor(ctx, m.cursorName(p.Partition))
			if err != nil || stored < at {
				return cmp.Or(err, errCursorWentBack)
			}
			m.advance(p.Partition, stored)
		case errors.Is(err, fault.Invalid) || errors.Is(err, fault.TooLarge):
			// The engine refused the whole, say for one category too many. Halve until the cause stands alone.
			if most = (len(records) + 1) / 2; len(records) == 1 {
				if _, again := bad[records[0].Offset]; again {
					return err
				}
				bad[records[0].Offset] = rejection{reason: err}
			}
		default:
			if !failing && ctx.Err() == nil {
				m.cfg.Logger.Warn("records from Kafka cannot be logged; trying again", "partition", p.Partition, "error", err)
			}
			if failing = true; !m.pause(ctx) {
				return err
			}
		}
	}
}

// count commits records with the move of their cursor, or does neither.
func (m *member) count(ctx context.Context, from int64, records []*kgo.Record, bad map[int64]rejection) error {
	batch, err := m.gather(records, bad)
	if err != nil {
		return err
	}
	defer batch.Release()
	// Bad records go first, so that a crash can repeat one but never lose it.
	rejected := m.deadLetter(ctx, records, bad)
	last := records[len(records)-1]
	cursor := ingest.Cursor{Name: m.cursorName(last.Partition), From: from, To: last.Offset + 1}
	if _, err := m.pipeline.Commit(ctx, batch, ingest.Guard{Cursor: cursor}); err != nil {
		return err
	}
	m.consumed.Add(int64(len(records)))
	m.setAside.Add(int64(rejected))
	return nil
}

// gather returns the events of the good records, and adds the others to bad.
// Like a request, a record counts whole or not at all.
func (m *member) gather(records []*kgo.Record, bad map[int64]rejection) (*ingest.Batch, error) {
	batch, spoiled := m.pipeline.NewBatch(), false
	batch.AllowForClocks()
	for _, r := range records {
		if _, known := bad[r.Offset]; known || r.Attrs.IsControl() || m.alreadyCounted(r) {
			continue
		}
		before := batch.Len()
		_, err := eventjson.Each(r.Value, batch.FieldNames, func(ev ingest.Event) error {
			// Kafka writes "no timestamp" as -1.
			if ev.Time.IsZero() && r.Timestamp.UnixMilli() > 0 {
				ev.Time = r.Timestamp
			}
			return batch.Add(ev)
		})
		if errors.Is(err, fault.TooLarge) { // the batch is full, which is not this record's fault
			batch.Release()
			return nil, err
		}
		if err != nil {
			bad[r.Offset] = rejection{reason: err}
			spoiled = spoiled || batch.Len() != before
		}
	}
	if spoiled {
		batch.Release()
		return m.gather(records, bad)
	}
	return batch, nil
}

func (m *member) alreadyCounted(r *kgo.Record) bool {
	return slices.ContainsFunc(r.Headers, func(h kgo.RecordHeader) bool {
		return h.Key == countedHeader && bytes.Equal(h.Value, m.origin)
	})
}
