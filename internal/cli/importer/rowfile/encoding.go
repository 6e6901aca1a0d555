package rowfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// wideEncodings maps patterns for a file's first bytes to the encodings that BOMOverride does not detect: UTF-32, and
// UTF-16 without a byte-order mark. The first release reads those without a flag, so later ones must too.
var wideEncodings = map[*regexp.Regexp]encoding.Encoding{
	regexp.MustCompile(`^\x{fffd}{2}\x00\x00|^\x00\x00\x{fffd}{2}`): utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
	regexp.MustCompile(`^([\t-~]\x00){2}`):                          unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	regexp.MustCompile(`^(\x00[\t-~]){2}`):                          unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// hasMark matches a byte-order mark of UTF-8 or UTF-16. To a regexp, each byte that is not UTF-8 is U+FFFD.
var hasMark = regexp.MustCompile(`^(\x{feff}|\x{fffd}{2}|\x00)`)

// decode returns in as UTF-8, in the same way for files and pipes. A byte-order mark overrules the encoding that is named.
func (r reader) decode(in *bufio.Reader) (io.Reader, error) {
	var decoder transform.Transformer = utf8OrWestern{note: r.Note, seen: cmp.Or(r.Seen, new(Seen))}
	if named, err := htmlindex.Get(r.Encoding); named == unicode.UTF8 {
		decoder = transform.Nop // Bad bytes stay, so that their rows are refused, not mended with U+FFFD.
	} else if err == nil {
		decoder = named.NewDecoder()
	} else if r.Encoding != "" && !hasMark.MatchString(head(in)) {
		return nil, fmt.Errorf("--encoding %q is not known; try utf-8, windows-1251, shift_jis, gbk or the like", r.Encoding)
	}
	decoder = unicode.BOMOverride(decoder)
	for start, enc := range wideEncodings {
		if start.MatchString(head(in)) {
			decoder = enc.NewDecoder()
		}
	}
	return transform.NewReader(in, decoder), nil
}

// Seen counts the non-ASCII characters of a text whose encoding was not named: those that were read as UTF-8,
// and those that were read as Windows-1252.
type Seen struct{ utf8, western int }

// Encoding returns the encoding in which to read the text again: "windows-1252" if most of its non-ASCII
// characters were in that, and otherwise "".
//
// Some pairs of Windows-1252 characters, such as "ß…", happen to be valid UTF-8, so deciding byte by byte
// misreads them. The first release read them correctly in such a file. Rows without ids are identified by
// their text, so that text must not change.
func (s Seen) Encoding() string {
	if s.western > 0 && s.western > s.utf8 {
		return "windows-1252"
	}
	return ""
}

// utf8OrWestern takes each byte that is not UTF-8 as Windows-1252, which Excel writes and the first release
// reads without a flag. Libraries that detect encodings judge a file by its start, so they garble
// either kind of file when its first accent comes late.
type utf8OrWestern struct {
	transform.NopResetter
	note func(string)
	seen *Seen
}

func (d utf8OrWestern) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = encoding.UTF8Validator.Transform(dst, src, atEOF)
	if d.seen.utf8 += nSrc - utf8.RuneCount(src[:nSrc]); !errors.Is(err, encoding.ErrInvalidUTF8) {
		return nDst, nSrc, err
	}
	if len(dst)-nDst >= utf8.UTFMax {
		d.note("warning: not UTF-8, so reading it as Windows-1252; for another encoding, name it, as in --encoding windows-1251")
		d.seen.western++
		nDst, nSrc = nDst+utf8.EncodeRune(dst[nDst:], charmap.Windows1252.DecodeByte(src[nSrc])), nSrc+1
	}
	return nDst, nSrc, transform.ErrShortDst // This asks to be called again.
}
