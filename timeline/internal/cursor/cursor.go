package cursor

import (
	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
	"github.com/trendline/trendline/timeline/internal/span"
)

var errCursor = fault.Invalid.New("cursor is not one that this list gave out")

// Cursor is the state of a walk down a list of tweets.
type Cursor struct {
	Before int64
	Since  Since
	// Began is the first page's poll id. Later pages repeat it, so a client may
	// poll with that of any page.
	Began Moment
}

func (c Cursor) String() string {
	return encodeNumbers(tweetCursorPrefix, c.Before, c.Since.ID, c.Since.Epoch, c.Since.Seq, c.Since.Clock, c.Began.Epoch, c.Began.Seq, c.Began.Clock)
}

// Parse reads a cursor. "" is the top of a list.
func Parse(text string) (c Cursor, err error) {
	if text == "" {
		return Cursor{Before: span.Top}, nil
	}
	ok := decodeNumbers(tweetCursorPrefix, text, &c.Before, &c.Since.ID, &c.Since.Epoch, &c.Since.Seq, &c.Since.Clock, &c.Began.Epoch, &c.Began.Seq, &c.Began.Clock)
	if !ok || !c.Since.plausible() || !c.Began.plausible() {
		return Cursor{}, errCursor
	}
	return c, nil
}

// AfterUser returns the cursor of a list of users that has got as far as last.
func AfterUser(last string) string { return encodeToken(userCursorPrefix, []byte(last)) }

// ParseUser undoes AfterUser. "" is the start of a list.
func ParseUser(text string) (last string, err error) {
	if text == "" {
		return "", nil
	}
	payload, ok := decodeToken(userCursorPrefix, text)
	if !ok || check.User(string(payload)) != nil {
		return "", errCursor
	}
	return string(payload), nil
}

// AfterOrder returns the cursor of a list that a number puts in order, and that has got as far as last.
func AfterOrder(last int64) string { return encodeNumbers(orderCursorPrefix, last) }

// ParseOrder undoes AfterOrder. "" gives start.
func ParseOrder(text string, start int64) (last int64, err error) {
	if text == "" {
		return start, nil
	}
	if !decodeNumbers(orderCursorPrefix, text, &last) {
		return 0, errCursor
	}
	return last, nil
}
