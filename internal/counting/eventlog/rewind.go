package eventlog

import (
	"math/rand/v2"
	"sync"

	"github.com/trendline/trendline/internal/counting/record"
)

// rewindDetector notices a database that has gone back in time under a running instance, as after a
// restore, or a failover to a replica that lagged. The log then gives out some positions a second time,
// so whatever was derived from their first records is wrong.
type rewindDetector struct {
	mu      sync.Mutex
	reached record.Positions // the furthest seen since the last rewind
	fellTo  record.Positions // of the partitions that were rewound
	rewinds int
}

func (e *rewindDetector) of(partition int) int64 {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.reached[partition]
}

func (e *rewindDetector) rewound() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.rewinds
}

// rewind records that a partition was found to end at pos, short of where it had reached.
// The caller holds l.rewinds.mu.
func (l *Log) rewind(partition int, pos int64) {
	l.Logger.Warn("the event log has lost its latest records; was the database restored, or did it fail over?", "partition", partition, "end", pos)
	l.tail.clear()
	e := &l.rewinds
	if before, fell := e.fellTo[partition]; !fell || pos < before {
		e.fellTo[partition] = pos
	}
	e.reached[partition] = pos
	e.rewinds++
}

// versionStep is what a change adds to the version of the categories or the blocklist. It is
// random, so that a version which the database has lost does not come back with other contents.
func versionStep() int64 { return 1 + rand.Int64N(1<<24) }

// checkEnds finds the partitions that end earlier than they did before, and sets every partition's
// Rewinds. rewinds is the number of rewinds when the listing began. If there have been more since, the
// listing is out of date, and checkEnds reports false.
func (l *Log) checkEnds(partitions []record.Partition, rewinds int) bool {
	e := &l.rewinds
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.rewinds != rewinds {
		return false
	}
	ends := record.Positions{} // A partition that is not listed has been lost whole.
	for _, p := range partitions {
		ends[p.Number] = p.Next
	}
	for partition, reached := range e.reached {
		if ends[partition] < reached {
			l.rewind(partition, ends[partition])
		}
	}
	for i := range partitions {
		p := &partitions[i]
		if pos, fell := e.fellTo[p.Number]; fell {
			p.Inherited = min(p.Inherited, pos)
		}
		e.reached[p.Number], p.Rewinds = p.Next, e.rewinds
	}
	return true
}
