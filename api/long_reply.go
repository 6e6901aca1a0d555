package api

import (
	"context"
	"fmt"
	"net"
	"runtime/debug"
	"time"
)

// streamReply sends the headers, and then lets body write a reply that stays open and is idle for most of
// the time. It calls gone when the client disconnects. body may run after the handler has returned, so it
// must not use c.
//
// On HTTP/1 it hijacks the connection, because the buffers and the deep stack that net/http keeps for a
// request take as much memory as everything else in an open stream. An HTTP/2 connection is shared with other
// requests, and cannot be hijacked.
func (c *call) streamReply(gone func(), body func(write func([]byte) error)) {
	if c.Request.ProtoMajor > 1 {
		defer context.AfterFunc(c.Request.Context(), gone)()
		body(func(piece []byte) error {
			c.extendWriteDeadline()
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
		_, _ = conn.Read(make([]byte, 1)) // The client sends nothing more, so this returns when it disconnects.
	}()
	go c.h.writeHijacked(conn, body)
}

func (h *handlers) writeHijacked(conn net.Conn, body func(write func([]byte) error)) {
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
