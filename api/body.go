package api

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"

	"github.com/trendline/trendline/internal/platform/fault"
)

const (
	// bodyBudget bounds the bytes of all bodies in memory at once. A request
	// pays for bytes as they arrive, so a stalled one holds only what it sent.
	bodyBudget = 96 << 20
	maxPooled  = 1 << 20
	firstRead  = 1024
)

var (
	bodyPool  = sync.Pool{New: func() any { return new([]byte) }}
	gzipMagic = []byte{0x1f, 0x8b}
)

// bodyBuffer records what reading a request's body has used: the bytes charged to bodyBudget, and the buffers
// taken from bodyPool. releaseBody gives both back.
type bodyBuffer struct {
	charged int64
	pooled  []*[]byte
	state   bodyState
}

// body reads the request's body, unpacking gzip whether or not it is declared.
// It is valid until the handler returns.
func (c *call) body(limit int) ([]byte, error) {
	encoding := strings.ToLower(c.GetHeader("Content-Encoding"))
	if encoding != "" && encoding != "gzip" && encoding != "identity" {
		return nil, fault.Invalid.New("Content-Encoding: %.32q is not supported; use gzip or none", encoding)
	}
	if c.Request.ContentLength > int64(limit) {
		return nil, tooLarge(limit)
	}
	data, err := c.readAll(c.Request.Body, limit)
	c.buffer.state = bodyEnded
	if _, refused := errors.AsType[*fault.Error](err); refused {
		c.buffer.state = bodyBegun
	}
	if err == nil && (encoding == "gzip" || bytes.HasPrefix(data, gzipMagic)) {
		data, err = c.gunzip(data, limit)
	}
	var known *fault.Error
	switch {
	case err == nil || errors.As(err, &known):
		c.restartTimeout()
		return data, err
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, &problem{Status: http.StatusRequestTimeout, Code: "timeout", Detail: "the body did not arrive in time"}
	}
	return nil, fault.Invalid.New("the body is cut short or damaged: %v", err)
}

func (c *call) gunzip(packed []byte, limit int) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return c.readAll(r, limit)
}

func (c *call) readAll(r io.Reader, limit int) ([]byte, error) {
	buf := new([]byte)
	if limit > maxPooled { // Small bodies would tie up large buffers.
		buf = bodyPool.Get().(*[]byte)
		c.buffer.pooled = append(c.buffer.pooled, buf)
	} else if size := c.Request.ContentLength; size >= 0 && size < firstRead {
		*buf = make([]byte, 0, size+1)
	}
	for *buf = (*buf)[:0]; ; {
		if have := len(*buf); have == cap(*buf) {
			*buf = slices.Grow(*buf, min(max(have, firstRead), limit+1-have))
		}
		n, err := r.Read((*buf)[len(*buf):cap(*buf)])
		if *buf = (*buf)[:len(*buf)+n]; len(*buf) > limit {
			return nil, tooLarge(limit)
		}
		if !c.h.bodies.TryAcquire(int64(n)) {
			return nil, fault.Unavailable.New("too many large requests at once")
		}
		c.buffer.charged += int64(n)
		if errors.Is(err, io.EOF) {
			return *buf, nil
		} else if err != nil {
			return nil, err
		}
	}
}

func (c *call) releaseBody() {
	if c.buffer.charged > 0 {
		c.h.bodies.Release(c.buffer.charged)
	}
	for _, buf := range c.buffer.pooled {
		if cap(*buf) <= maxPooled {
			bodyPool.Put(buf)
		}
	}
}

func tooLarge(limit int) error {
	return fault.TooLarge.New("the body is over %d bytes, unpacked; send it in parts", limit)
}
