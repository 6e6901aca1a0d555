package archive

import (
	"bytes"
	"errors"
	"hash/crc32"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
)

const (
	versionKey = "trendline.schema"
	version    = "1"
	// groupValues is the size of a row group, the unit of a reader's parallel
	// work, and chunkValues that of one call of the library. Both count the values
	// of the longest column: one for a row, or one for each of its users.
	groupValues = 1 << 17
	chunkValues = 1024

	millisPerMinute = 60_000
)

// row is schema version 1, which docs/archive.md promises to users.
type row struct {
	Minute   int64   `parquet:"minute,timestamp(millisecond),dict"`
	Item     string  `parquet:"item,plain"`
	Spelling string  `parquet:"spelling,plain"`
	Count    int64   `parquet:"count,dict"`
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
	out     bytes.Buffer
	writer  *parquet.GenericWriter[any]
	chunk   [columns][]parquet.Value
	inGroup int
}

// encode returns a file's bytes, valid until the next call, and its manifest
// entry without a path.
func (e *encoder) encode(s *sorted, p plan) ([]byte, file, error) {
	e.out.Reset()
	e.out.Grow(int(p.weight / 4))
	// SkipPageBounds would save time, but writes an index by which Spark skips every page.
	e.writer = parquet.NewGenericWriter[any](&e.out, schema, parquet.Compression(quickSnappy{&parquet.Snappy}), parquet.WriteBufferSize(0),
		parquet.KeyValueMetadata(versionKey, version), parquet.DataPageVersion(1), parquet.DataPageStatistics(false))
	f := file{partition: p.partition, weight: p.weight, minMinute: s.groups[p.groups[0]].minute}
	e.inGroup = 0
	for _, g := range p.groups {
		f.maxMinute = s.groups[g].minute
		for _, i := range s.sumsOf.at(g) {
			sum, users := &s.sums[i], s.distinctUsers(i)
			f.detailed = f.detailed || len(users) > 0 || sum.end > sum.spelling
			if err := e.addSum(f.maxMinute, s.text[sum.item:sum.spelling], s.text[sum.spelling:sum.end], sum.n, users); err != nil {
				return nil, f, err
			}
		}
	}
	err := errors.Join(e.writeChunk(), e.writer.Close())
	f.bytes, f.crc = int64(e.out.Len()), int64(crc32.Checksum(e.out.Bytes(), castagnoli))
	return e.out.Bytes(), f, err
}

// addSum adds one row, or for a viral item several, since writers and readers
// hold a row whole.
func (e *encoder) addSum(minute int64, item, spelling []byte, n int64, users []uint64) error {
	for ; len(users) > chunkValues && n > chunkValues; n, users = n-chunkValues, users[chunkValues:] {
		if err := e.addRow(minute, item, spelling, chunkValues, users[:chunkValues]); err != nil {
			return err
		}
	}
	return e.addRow(minute, item, spelling, n, users)
}

func (e *encoder) addRow(minute int64, item, spelling []byte, n int64, users []uint64) error {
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
	if len(c[usersColumn]) < chunkValues {
		return nil
	}
	return e.writeChunk()
}

func (e *encoder) writeChunk() error {
	e.inGroup += len(e.chunk[usersColumn])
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
	if e.inGroup >= groupValues {
		e.inGroup = 0
		return e.writer.Flush()
	}
	return nil
}
