package rowfile

import (
	"bufio"
	"io"
	"strings"
)

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// buffered buffers r and repeats its first error, which a bufio.Reader alone
// would hand to one Peek and then forget.
func buffered(r io.Reader) *bufio.Reader {
	var err error
	return bufio.NewReaderSize(readerFunc(func(p []byte) (n int, _ error) {
		if err == nil {
			n, err = r.Read(p)
		}
		return n, err
	}), 1<<16)
}

// peekPast returns the first byte from offset at that is not in skip, or 0.
func peekPast(in *bufio.Reader, at int, skip string) (byte, int) {
	for ; ; at++ {
		head, err := in.Peek(at + 1)
		if err != nil {
			return 0, at
		}
		if strings.IndexByte(skip, head[at]) < 0 {
			return head[at], at
		}
	}
}

// startsWith waits for no more input than it takes to tell.
func startsWith(in *bufio.Reader, prefix string) bool {
	for i := range len(prefix) {
		if head, err := in.Peek(i + 1); err != nil || head[i] != prefix[i] {
			return false
		}
	}
	return true
}
