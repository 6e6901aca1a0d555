package check

import (
	"strings"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
)

// These bound a user's lists, the members of each, and the hashtags that a user follows.
const (
	MaxLists        = 100
	MaxListMembers  = 1000
	MaxFollowedTags = 100
)

// maxTagBytes is for a folded hashtag, and lets a cursor hold it. maxWrittenTagBytes is for one as it is given.
const maxTagBytes, maxWrittenTagBytes = 128, 512

// ListName accepts the name of a list, which is held to the rules for a user's id.
func ListName(name string) error { return pathName("list", "a name", name) }

// Tag accepts one hashtag, with or without its sign, and returns it folded.
func Tag(text string) (string, error) {
	if err := Name("tag", text, maxWrittenTagBytes); err != nil {
		return "", err
	}
	tag := wholeTag(strings.TrimLeft(text, "#＃"))
	if tag == "" || wholeTag(tag) != tag { // A few letters fold to what is no hashtag, and could not be given back.
		return "", fault.Invalid.New("tag: %.64q is not one hashtag", text)
	}
	return tag, Text("tag", tag, maxTagBytes)
}

// wholeTag returns the folded hashtag that all of a word makes, or "".
func wholeTag(word string) string {
	for at, tag := range hashtag.Tags("#" + word) {
		if at.Start == 0 && at.End == 1+len(word) {
			return tag.Key
		}
	}
	return ""
}

// Group accepts a group's id, which is held to the rules for a user's.
func Group(field, id string) error { return pathName(field, "a group's id,", id) }

// pathName accepts a name that must fit in one segment of a URL's path. what describes the name in the refusal.
func pathName(field, what, id string) error {
	if wire.CheckUserID(id) != nil {
		return fault.Invalid.New("%s must be %s of 1 to 128 bytes of UTF-8 with no control character", field, what)
	}
	if wire.IsDotSegment(id) {
		return fault.At(wire.ErrDotSegment, "%s", field)
	}
	return nil
}
