package testserver

import (
	"net"
	"sync"
	"sync/atomic"
	"testing"
)

// Proxy passes TCP to a test's server, and can lose a reply or cut the line.
type Proxy struct {
	Addr string // host:port

	target  string
	trap    atomic.Pointer[trap]
	running sync.WaitGroup

	mu    sync.Mutex
	cut   bool
	conns map[net.Conn]bool
}

type trap struct {
	match  func(request []byte) bool
	sprung chan struct{}
}

// StartProxy starts a proxy in front of target.
func StartProxy(t testing.TB, target string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	p := &Proxy{Addr: listener.Addr().String(), target: target, conns: map[net.Conn]bool{}}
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
func (p *Proxy) DropReplyAfter(match func(request []byte) bool) <-chan struct{} {
	t := &trap{match: match, sprung: make(chan struct{})}
	p.trap.Store(t)
	return t.sprung
}

// Cut closes every connection and turns new ones away until Resume.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut = true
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
	server, err := net.Dial("tcp", p.target)
	if err != nil {
		return
	}
	var caught atomic.Pointer[trap]
	p.running.Go(func() {
		defer server.Close()
		relay(server, client, func(request []byte) bool {
			if t := p.trap.Load(); t != nil && caught.Load() == nil && t.match(request) && p.trap.CompareAndSwap(t, nil) {
				caught.Store(t)
			}
			return true
		})
	})
	relay(client, server, func([]byte) bool { return caught.Load() == nil })
	if t := caught.Load(); t != nil {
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
