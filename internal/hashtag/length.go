package hashtag

import (
	"strings"

	"github.com/rivo/uniseg"
)

const (
	urlLength = 23

	// A URL of more bytes than this counts in full.
	maxURLBytes = 4096
)

// Length returns the number of grapheme clusters in text, a URL counting 23.
func Length(text string) int {
	if !strings.ContainsAny(text, ".:") { // It can hold no URL.
		return clusters(text)
	}
	n := 0
	for at := 0; at < len(text); {
		link := nextURL(text, at)
		n += clusters(text[at:link.start])
		switch size := link.end - link.start; {
		case size > maxURLBytes:
			n += clusters(text[link.start:link.end])
		case size > 0:
			n += urlLength
		}
		at = link.end
	}
	return n
}

func clusters(s string) int {
	if isASCII(s) {
		return len(s) - strings.Count(s, "\r\n")
	}
	return uniseg.GraphemeClusterCount(s)
}
