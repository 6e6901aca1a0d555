package eventlog

import (
	"slices"
	"sync"
)

const (
	// recentBytes bounds the records kept in memory for the folder. It finds the rest in SQL.
	recentBytes = 32 << 20
	// leastRecord is the least that a record adds to the backlog, which so bounds their number too.
	leastRecord = 1 << 10
)

// Consumed says that the records before pos have left the backlog.
func (l *Log) Consumed(partition int, pos int64) { l.recent.drop(partition, pos) }

// Backlog is the size of the records that this instance has appended and not consumed.
func (l *Log) Backlog() int64 {
	l.recent.mu.Lock()
	defer l.recent.mu.Unlock()
	return l.recent.backlog
}

// recent lists the records that were committed and are not yet consumed.
type recent struct {
	mu            sync.Mutex
	parts         map[int]*recentPart
	backlog, held int64
}

type recentPart struct {
	consumed int64
	records  []recentRecord // in order
}

type recentRecord struct {
	pos, size int64
	data      []byte // nil when there was no room
}

func (r *recent) part(partition int) *recentPart {
	if r.parts == nil {
		r.parts = map[int]*recentPart{}
	}
	if r.parts[partition] == nil {
		r.parts[partition] = &recentPart{}
	}
	return r.parts[partition]
}

func (r *recent) add(partition int, pos int64, data []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if p := r.part(partition); pos >= p.consumed {
		size := int64(max(len(data), leastRecord))
		if r.held >= recentBytes {
			data = nil
		}
		p.records = append(p.records, recentRecord{pos, size, data})
		r.backlog, r.held = r.backlog+size, r.held+int64(len(data))
	}
}

func (r *recent) find(partition int, pos int64) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	records := r.part(partition).records
	if i, found := slices.BinarySearchFunc(records, pos, func(r recentRecord, pos int64) int { return int(r.pos - pos) }); found {
		return records[i].data
	}
	return nil
}

func (r *recent) clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.parts, r.backlog, r.held = nil, 0, 0
}

func (r *recent) drop(partition int, pos int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := r.part(partition)
	for p.consumed = max(p.consumed, pos); len(p.records) > 0 && p.records[0].pos < pos; p.records = p.records[1:] {
		r.backlog, r.held = r.backlog-p.records[0].size, r.held-int64(len(p.records[0].data))
		p.records[0].data = nil
	}
}
