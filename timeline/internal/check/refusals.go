package check

import "github.com/trendline/trendline/internal/platform/fault"

// ErrBlank refuses a tweet with nothing in it.
var ErrBlank = fault.Invalid.New("text is blank and there is no media")

// NoTweet is the refusal of a reference that names no live tweet.
func NoTweet(text string) error { return fault.NotFound.New("there is no tweet %q", text) }

// NoGroup is the refusal of a group that does not exist, or may not be seen.
func NoGroup(id string) error { return fault.NotFound.New("there is no group %q", id) }

// Suspended is the refusal of a write by a suspended user.
func Suspended(user string) error {
	return fault.Forbidden.New("%q is suspended, and cannot write", user)
}
