package importer

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/trendline/trendline/internal/cli/importer/rowfile"
)

const maxSpillFiles = 200

// spillFiles groups relations by user, in temporary files. The server updates the
// counts of every user in a batch, and in a batch of all different users that
// costs several times what the rows do. A user's own rows keep their order.
type spillFiles struct {
	files   []*os.File
	writers []*bufio.Writer
}

// newSpillFiles creates one temporary file for each batch, up to maxSpillFiles.
func newSpillFiles(batches int64) (*spillFiles, error) {
	p := new(spillFiles)
	for range min(batches, maxSpillFiles) {
		file, err := scratchFile()
		if err != nil {
			p.close()
			return nil, err
		}
		p.files, p.writers = append(p.files, file), append(p.writers, bufio.NewWriter(file))
	}
	return p, nil
}

func (p *spillFiles) add(user string, place rowfile.Place, line []byte) error {
	w := p.writers[xxh3.HashString(user)%uint64(len(p.writers))]
	record := w.AvailableBuffer()
	for _, n := range [...]int{place.Line, place.Element, len(line)} {
		record = binary.AppendUvarint(record, uint64(n))
	}
	_, err := w.Write(append(record, line...))
	return err
}

// drain passes every row to add.
func (p *spillFiles) drain(ctx context.Context, add func(rowfile.Place, []byte, error) error) error {
	var line []byte
	in := bufio.NewReader(nil)
	for i, file := range p.files {
		if err := p.writers[i].Flush(); err != nil {
			return err
		}
		for in.Reset(interruptible{ctx, io.NewSectionReader(file, 0, 1<<62)}); ; {
			number, err := binary.ReadUvarint(in)
			if errors.Is(err, io.EOF) {
				break
			}
			element, errElement := binary.ReadUvarint(in)
			size, errSize := binary.ReadUvarint(in)
			if err := errors.Join(err, errElement, errSize); err != nil {
				return err
			}
			line = slices.Grow(line[:0], int(size))[:size]
			if _, err := io.ReadFull(in, line); err != nil {
				return err
			}
			if err := add(rowfile.Place{Line: int(number), Element: int(element)}, line, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *spillFiles) close() {
	for _, file := range p.files {
		_ = file.Close() // nothing in it is needed again
	}
}
