package archive

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"github.com/trendline/trendline/internal/record"
)

const (
	versionKey = "trendline.schema"
	version    = "1"
	// groupRows is the size of a row group, the unit of a reader's parallel work.
	groupRows = 1 << 17
	// chunkRows is how many rows go to and from the library at a time.
	chunkRows = 1024

	millisPerMinute = 60_000
)

// row is schema version 1, which docs/archive.md promises to users.
type row struct {
	Minute   int64   `parquet:"minute,timestamp(millisecond),dict"`
	Item     string  `parquet:"item,plain"`
	Spelling string  `parquet:"spelling,plain"`
	Count    int64   `parquet:"count,plain"`
	Users    []int64 `parquet:"users,list"`
}

// The columns of row, in order.
const (
	minuteColumn = iota
	itemColumn
	spellingColumn
	countColumn
	usersColumn
	columns
)

var (
	schema     = parquet.SchemaOf(row{})
	noUsers    = parquet.NullValue().Level(0, 0, usersColumn)
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// quickSnappy writes Snappy with less search for matches than the library's
// codec, since archiving shares its cores with ingest.
type quickSnappy struct{ compress.Codec }

func (quickSnappy) Encode(dst, src []byte) ([]byte, error) {
	return s2.EncodeSnappy(dst[:cap(dst)], src), nil
}

// encoder turns plans into files, reusing its memory.
type encoder struct {
	out    bytes.Buffer
	writer *parquet.Writer
	chunk  [columns][]parquet.Value
}

// encode returns a file's bytes, valid until the next call, and its manifest
// entry without a path.
func (e *encoder) encode(s *sorted, p plan) ([]byte, file, error) {
	e.out.Reset()
	e.out.Grow(int(p.weight / 4))
	// SkipPageBounds would save time, but writes an index by which Spark skips every page.
	e.writer = parquet.NewWriter(&e.out, schema, parquet.Compression(quickSnappy{&parquet.Snappy}), parquet.WriteBufferSize(0),
		parquet.KeyValueMetadata(versionKey, version), parquet.DataPageVersion(1), parquet.DataPageStatistics(false))
	f := file{partition: p.partition, weight: p.weight, minMinute: s.groups[p.groups[0]].minute}
	rows := 0
	for _, g := range p.groups {
		f.maxMinute = s.groups[g].minute
		for _, i := range s.sumsOf.at(g) {
			sum, users := &s.sums[i], s.distinctUsers(i)
			f.detailed = f.detailed || len(users) > 0 || sum.end > sum.spelling
			e.add(f.maxMinute, s.text[sum.item:sum.spelling], s.text[sum.spelling:sum.end], sum.n, users)
			if rows++; rows%chunkRows == 0 {
				if err := e.writeChunk(rows%groupRows == 0); err != nil {
					return nil, f, err
				}
			}
		}
	}
	err := errors.Join(e.writeChunk(false), e.writer.Close())
	f.bytes, f.crc = int64(e.out.Len()), int64(crc32.Checksum(e.out.Bytes(), castagnoli))
	return e.out.Bytes(), f, err
}

func (e *encoder) add(minute int64, item, spelling []byte, n int64, users []uint64) {
	c := &e.chunk
	c[minuteColumn] = append(c[minuteColumn], parquet.Int64Value(minute*millisPerMinute))
	c[itemColumn] = append(c[itemColumn], parquet.ByteArrayValue(item))
	c[spellingColumn] = append(c[spellingColumn], parquet.ByteArrayValue(spelling))
	c[countColumn] = append(c[countColumn], parquet.Int64Value(n))
	if len(users) == 0 {
		c[usersColumn] = append(c[usersColumn], noUsers)
	}
	for i, user := range users {
		c[usersColumn] = append(c[usersColumn], parquet.Int64Value(int64(user)).Level(min(i, 1), 1, usersColumn))
	}
}

func (e *encoder) writeChunk(endGroup bool) error {
	for i, column := range e.writer.ColumnWriters() {
		values := e.chunk[i]
		e.chunk[i] = values[:0]
		if len(values) == 0 {
			continue
		}
		if _, err := column.WriteRowValues(values); err != nil {
			return err
		}
	}
	if endGroup {
		return e.writer.Flush()
	}
	return nil
}

// decode calls fn for the rows of a file that lie in the span's minutes.
func decode(data []byte, s span, fn func(*record.Count) error) error {
	f, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return err
	}
	if v, _ := f.Lookup(versionKey); v != version {
		return fmt.Errorf("it has schema version %q, but this program knows only %s", v, version)
	}
	for _, group := range f.RowGroups() {
		oldest, newest, ok := group.ColumnChunks()[minuteColumn].(*parquet.FileColumnChunk).Bounds()
		if ok && (newest.Int64()/millisPerMinute < s.from || oldest.Int64()/millisPerMinute >= s.to) {
			continue
		}
		if err := decodeGroup(group, s, fn); err != nil {
			return err
		}
	}
	return nil
}

func decodeGroup(group parquet.RowGroup, s span, fn func(*record.Count) error) error {
	rows := group.Rows()
	defer rows.Close()
	chunk := make([]parquet.Row, min(chunkRows, group.NumRows()+1))
	c := record.Count{Category: s.category}
	for {
		n, err := rows.ReadRows(chunk)
		for _, r := range chunk[:n] {
			if c.Minute = r[minuteColumn].Int64() / millisPerMinute; c.Minute < s.from || c.Minute >= s.to {
				continue
			}
			c.Item, c.Spelling, c.N, c.Users = r[itemColumn].ByteArray(), r[spellingColumn].ByteArray(), r[countColumn].Int64(), c.Users[:0]
			for _, user := range r[usersColumn:] {
				if !user.IsNull() {
					c.Users = append(c.Users, user.Uint64())
				}
			}
			if err := fn(&c); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
