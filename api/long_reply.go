package api

import (
	"context"
	"fmt"
	"net"
	"runtime/debug"
	"time"
)

// replyAtLength sends the headers, and has body write a reply that is mostly silence.
// It calls gone when the client leaves. body may run after the handler has returned,
// so it must not use c.
//
// On HTTP/1 it takes the connection from net/http, whose buffers and deep stack for
// a request weigh as much as all else that an open stream needs. An HTTP/2 connection
// is shared with other requests, and cannot be taken.
func (c *call) replyAtLength(gone func(), body func(write func([]byte) error)) {
	if c.Request.ProtoMajor > 1 {
		defer context.AfterFunc(c.Request.Context(), gone)()
		body(func(piece []byte) error {
			c.extend()
			defer c.Writer.Flush()
			_, err := c.Writer.Write(piece)
			return err
		})
		return
	}
	c.Header("Transfer-Encoding", "identity") // The reply has no chunks, and ends with the connection.
	c.Writer.Flush()
	conn, _, err := c.Writer.Hijack()
	if err != nil {
		body(func([]byte) error { return err })
		return
	}
	go func() {
		defer gone()
		_, _ = conn.Read(make([]byte, 1)) // The client has nothing to say but that it has left.
	}()
	go c.h.writeTaken(conn, body)
}

func (h *handlers) writeTaken(conn net.Conn, body func(write func([]byte) error)) {
	defer conn.Close()
	defer func() { // As in a handler, a bug costs one reply and not the process.
		if cause := recover(); cause != nil {
			h.Logger.Error("a stream ended on a bug in Trendline", "error", fmt.Sprintf("%v\n%s", cause, debug.Stack()))
		}
	}()
	body(func(piece []byte) error {
		_ = conn.SetWriteDeadline(time.Now().Add(writeTimeout)) // If this fails, so does the write.
		_, err := conn.Write(piece)
		return err
	})
}
