package rowfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"
)

// GuessEncoding reads all of in, and returns a name for Decode.
func GuessEncoding(in *bufio.Reader) (string, error) {
	if _, _ = in.Peek(1); declared(in) != nil { // Copy reports a failure to read
		_, err := io.Copy(io.Discard, in)
		return "", err
	}
	var e encodingStats
	if _, err := io.Copy(io.Discard, transform.NewReader(in, &e)); err != nil {
		return "", err
	}
	switch {
	case e.bad <= e.sequences:
		return "utf-8", nil
	// Western text has an accent here and there; other scripts have whole words of such bytes.
	case e.undefined || e.inRuns*3 > e.bad:
		return "", fmt.Errorf("line %d: the text is neither UTF-8 nor Windows-1252; name its encoding, as in --encoding windows-1251, shift_jis, gbk, euc-kr or macintosh", e.firstBadLine+1)
	case e.sequences*20 > e.bad:
		return "", errors.New("the text is partly UTF-8 and partly not; --encoding utf-8 lists the other rows, and --encoding windows-1252 reads them all as that")
	}
	return Western, nil
}

// encodingStats counts the byte patterns from which GuessEncoding chooses an encoding.
// It is a transformer that writes no output.
type encodingStats struct {
	transform.NopResetter
	sequences    int // of several bytes, valid as UTF-8
	bad          int // bytes that are not UTF-8
	run, inRuns  int // bytes beyond ASCII in a row, and how many stood in rows of four or more
	undefined    bool
	firstBadLine int
}

func (e *encodingStats) Transform(_, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	for nSrc < len(src) {
		c := src[nSrc]
		if c < utf8.RuneSelf {
			if e.run >= 4 {
				e.inRuns += e.run
			}
			if c == '\n' && e.bad == 0 {
				e.firstBadLine++
			}
			e.run = 0
			nSrc++
			continue
		}
		if !atEOF && !utf8.FullRune(src[nSrc:]) {
			return 0, nSrc, transform.ErrShortSrc
		}
		_, size := utf8.DecodeRune(src[nSrc:])
		if size > 1 {
			e.sequences++
		} else {
			e.bad++
			e.undefined = e.undefined || charmap.Windows1252.DecodeByte(c) == utf8.RuneError
		}
		e.run += size
		nSrc += size
	}
	return 0, nSrc, nil
}
