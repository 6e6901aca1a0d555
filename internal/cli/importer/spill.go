package importer

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/zeebo/xxh3"
)

const maxSpillFiles = 200

// spill groups relations by user, in temporary files. The server updates the counts of every user in a batch,
// and if all of a batch's users differ, that costs several times as much as storing its rows.
type spill []struct {
	file *os.File
	*bufio.Writer
}

func (s spill) add(l line) (err error) {
	part := &s[xxh3.HashString(l.user)%uint64(len(s))]
	if part.file == nil {
		if part.file, err = scratchFile(); err != nil {
			return err
		}
		part.Writer = bufio.NewWriter(part.file)
	}
	_, err = fmt.Fprintf(part, "%d %d %x %s\n", l.place.Line, l.place.Element, l.place.Part, l.json)
	return err
}

// drain passes on every row. A user's own rows keep their order.
func (s spill) drain(ctx context.Context, in *input, add func(line) error) (err error) {
	for i := 0; i < len(s) && err == nil; i++ {
		if s[i].file == nil {
			continue
		}
		rows := bufio.NewScanner(io.NewSectionReader(s[i].file, 0, 1<<62))
		rows.Buffer(nil, 1<<30)
		for err = cmp.Or(ctx.Err(), s[i].Flush()); err == nil && rows.Scan(); {
			parts := bytes.SplitN(rows.Bytes(), []byte(" "), 4)
			l := line{origin: origin{file: in.name}, json: parts[3]}
			l.place.Line, _ = strconv.Atoi(string(parts[0])) // add wrote them.
			l.place.Element, _ = strconv.Atoi(string(parts[1]))
			part, _ := hex.DecodeString(string(parts[2]))
			l.place.Part = string(part)
			err = add(l)
		}
		err = cmp.Or(err, rows.Err())
	}
	return err
}

func (s spill) close() {
	for _, part := range s {
		_ = part.file.Close() // Nothing in it is needed again, and it may never have been opened.
	}
}
