package rowfile

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// Western is the name of the encoding assumed for text that is not UTF-8.
const Western = "windows-1252"

// Decode returns in as UTF-8. A byte-order mark settles the encoding, as do
// UTF-16's zero bytes; then name does, if not empty. Without any of them, bytes
// that are not UTF-8 are taken as Western, until some real UTF-8 is seen.
func Decode(in *bufio.Reader, name string) (io.Reader, error) {
	enc := declared(in)
	if enc == nil && name != "" {
		var err error
		if enc, err = htmlindex.Get(name); err != nil {
			return nil, fmt.Errorf("--encoding %q is not known; try utf-8, windows-1251, shift_jis, gbk or the like", name)
		}
	}
	switch enc {
	case nil:
		return transform.NewReader(in, new(westernFallback)), nil
	case unicode.UTF8:
		// Bad bytes stay, so that their rows are refused, not mended with U+FFFD.
		if startsWith(in, "\ufeff") {
			_, _ = in.Discard(3) // they are buffered
		}
		return in, nil
	}
	return enc.NewDecoder().Reader(in), nil
}

func declared(in *bufio.Reader) encoding.Encoding {
	switch {
	case startsWith(in, "\ufeff"):
		return unicode.UTF8
	case startsWith(in, "\xff\xfe\x00\x00"), startsWith(in, "\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case startsWith(in, "\xff\xfe"), startsWith(in, "\xfe\xff"):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	head, _ := in.Peek(min(in.Buffered(), 256))
	if len(head) < 4 || bytes.Count(head, []byte{0}) < len(head)/4 {
		return nil
	}
	if head[0] == 0 && head[1] != 0 {
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	if head[0] != 0 && head[1] == 0 {
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	return nil
}

type westernFallback struct {
	transform.NopResetter
	sawUTF8 bool
}

func (w *westernFallback) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	for nSrc < len(src) && !w.sawUTF8 {
		if len(dst)-nDst < utf8.UTFMax {
			return nDst, nSrc, transform.ErrShortDst
		}
		if !atEOF && !utf8.FullRune(src[nSrc:]) {
			return nDst, nSrc, transform.ErrShortSrc
		}
		if _, size := utf8.DecodeRune(src[nSrc:]); size > 1 {
			w.sawUTF8 = true
		} else {
			nDst += utf8.EncodeRune(dst[nDst:], charmap.Windows1252.DecodeByte(src[nSrc]))
			nSrc++
		}
	}
	n := copy(dst[nDst:], src[nSrc:])
	if nSrc+n < len(src) {
		err = transform.ErrShortDst
	}
	return nDst + n, nSrc + n, err
}
