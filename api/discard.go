package api

import (
	"io"
	"net/http"
	"strings"
	"time"
)

const (
	// smallBody is a size of body that net/http discards by itself, so discardBody need not.
	smallBody = 128 << 10

	maxDiscarded   = 128 << 20
	discardTimeout = 30 * time.Second
	// discardPiece must arrive within each discardPause, or the client is taken to be waiting for the reply.
	discardPiece = 16 << 10
	discardPause = 2 * time.Second
)

// bodyState says how far a handler has read the request's body.
type bodyState int

const (
	bodyUnread bodyState = iota
	bodyBegun
	bodyEnded // by its last byte, or by an error
)

// discardBody reads the rest of a large body before the reply is sent. Closing a connection that has unread
// bytes resets it, and a client that sends its whole request before it reads would then never see the reply.
// A proxy that gets the reply early resets its own client in the same way.
func (c *call) discardBody() {
	switch size := c.Request.ContentLength; {
	case c.buffer.state == bodyEnded, size >= 0 && size <= smallBody, size > maxDiscarded:
		return
	case c.buffer.state == bodyUnread && strings.EqualFold(c.GetHeader("Expect"), "100-continue"):
		return // The client sends nothing until it is asked to, which reading would do.
	}
	connection, end := http.NewResponseController(c.Writer), time.Now().Add(discardTimeout)
	for left := maxDiscarded; left >= 0 && time.Now().Before(end); left -= discardPiece {
		_ = connection.SetReadDeadline(time.Now().Add(discardPause)) // If this fails, so does the read.
		if _, err := io.CopyN(io.Discard, c.Request.Body, discardPiece); err != nil {
			return
		}
	}
}
