package testserver

import (
	"bytes"
	"net"
	"sync"
	"sync/atomic"
	"testing"
)

// Proxy passes TCP to a test's server, and can lose a reply or cut the line.
type Proxy struct {
	Addr string // host:port

	target  atomic.Pointer[string]
	trap    atomic.Pointer[trap]
	running sync.WaitGroup

	mu    sync.Mutex
	cut   bool
	conns map[net.Conn]bool
}

// Match picks out a piece of a request, as one read from the socket gives it.
type Match = func(request []byte) bool

// Containing matches a request that holds text.
func Containing(text string) Match {
	return func(request []byte) bool { return bytes.Contains(request, []byte(text)) }
}

// trap is a pending DropReplyAfter or CutAfter. sprung is closed once it has dropped a reply.
type trap struct {
	steps  []Match
	cut    bool
	sprung chan struct{}
}

// StartProxy starts a proxy in front of target.
func StartProxy(t testing.TB, target string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	p := &Proxy{Addr: listener.Addr().String(), conns: map[net.Conn]bool{}}
	p.Redirect(target)
	p.running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.running.Go(func() { p.serve(client) })
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		p.Cut()
		p.running.Wait()
	})
	return p
}

// DropReplyAfter lets the next request that matches reach the server, and
// closes its connection when the server starts to answer: the write is applied,
// and the client cannot know. The channel is closed then.
//
// Several steps must match in order on one connection, such as an INSERT and
// then its COMMIT. The reply to the last is the one that is lost.
func (p *Proxy) DropReplyAfter(steps ...Match) <-chan struct{} {
	return p.set(&trap{steps: steps})
}

// CutAfter is DropReplyAfter and Cut at the same instant, so that the client
// cannot ask what became of its write either.
func (p *Proxy) CutAfter(steps ...Match) <-chan struct{} {
	return p.set(&trap{steps: steps, cut: true})
}

func (p *Proxy) set(t *trap) <-chan struct{} {
	t.sprung = make(chan struct{})
	p.trap.Store(t)
	return t.sprung
}

// Cut closes every connection and turns new ones away until Resume.
func (p *Proxy) Cut() {
	p.mu.Lock()
	p.cut = true
	p.mu.Unlock()
	p.CloseAll()
}

// Redirect sends new connections to another server, as a change of DNS would.
func (p *Proxy) Redirect(target string) { p.target.Store(&target) }

// CloseAll closes every connection, and turns no new one away.
func (p *Proxy) CloseAll() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for conn := range p.conns {
		_ = conn.Close()
	}
}

// Resume undoes Cut.
func (p *Proxy) Resume() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut = false
}

func (p *Proxy) admit(client net.Conn) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.conns[client] = true
	return !p.cut
}

func (p *Proxy) release(client net.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.conns, client)
	_ = client.Close()
}

func (p *Proxy) serve(client net.Conn) {
	defer p.release(client)
	if !p.admit(client) {
		return
	}
	server, err := net.Dial("tcp", *p.target.Load())
	if err != nil {
		return
	}
	var caught atomic.Pointer[trap]
	p.running.Go(func() {
		defer server.Close()
		var armed *trap
		var step int
		relay(server, client, func(request []byte) bool {
			if t := p.trap.Load(); t != armed {
				armed, step = t, 0
			}
			if armed == nil || caught.Load() != nil || !armed.steps[step](request) {
				return true
			}
			if step++; step == len(armed.steps) {
				if p.trap.CompareAndSwap(armed, nil) {
					caught.Store(armed)
				}
				armed = nil
			}
			return true
		})
	})
	relay(client, server, func([]byte) bool { return caught.Load() == nil })
	if t := caught.Load(); t != nil {
		if t.cut {
			p.Cut()
		}
		close(t.sprung)
	}
}

// relay copies until either side closes or pass refuses a chunk.
func relay(to, from net.Conn, pass func([]byte) bool) {
	buf := make([]byte, 64<<10)
	for {
		n, err := from.Read(buf)
		if err != nil || !pass(buf[:n]) {
			return
		}
		if _, err := to.Write(buf[:n]); err != nil {
			return
		}
	}
}
