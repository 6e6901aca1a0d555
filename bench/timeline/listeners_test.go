package timeline

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	streamsOpenedAtOnce = 16
	// numberMark starts the text of a tweet for the streams. The tweet's number
	// follows it, so that an event is recognized without decoding its JSON.
	numberMark = "number"
)

// delivery is one tweet on one reader's stream.
type delivery struct{ reader, tweet int }

// listeners holds an event stream for each of the first readers, and notes when
// each tweet arrives on it.
type listeners struct {
	s       *site
	conns   []net.Conn // by reader
	reading sync.WaitGroup

	mu       sync.Mutex
	arrivals map[delivery]time.Time
	failure  error
}

func (s *site) newListeners() *listeners {
	l := &listeners{s: s, arrivals: map[delivery]time.Time{}}
	s.b.Cleanup(func() {
		for _, conn := range l.conns {
			if conn != nil {
				_ = conn.Close()
			}
		}
		l.reading.Wait()
	})
	return l
}

// open adds streams until there are total.
func (l *listeners) open(total int) {
	start, first := time.Now(), len(l.conns)
	l.conns = append(l.conns, make([]net.Conn, total-first)...)
	var group errgroup.Group
	group.SetLimit(streamsOpenedAtOnce)
	for reader := first; reader < total; reader++ {
		group.Go(func() error { return l.openOne(reader) })
	}
	l.s.must(group.Wait())
	progress(start, "Opened %d streams", total-first)
}

func (l *listeners) openOne(reader int) error {
	conn, err := net.Dial("tcp", l.s.addr())
	if err != nil {
		return err
	}
	l.conns[reader] = conn
	if _, err := conn.Write(l.s.getRequest(homePath(reader) + "/stream")); err != nil {
		return err
	}
	reply, err := http.ReadResponse(bufio.NewReaderSize(conn, 1024), nil) //nolint:bodyclose // The cleanup closes the connection.
	if err != nil {
		return err
	}
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("the stream of %s: %s", user(reader), reply.Status)
	}
	l.reading.Go(func() { l.read(reader, bufio.NewReaderSize(reply.Body, 1024)) })
	return nil
}

func (l *listeners) read(reader int, events *bufio.Reader) {
	for {
		line, err := events.ReadSlice('\n')
		if err == nil && bytes.HasPrefix(line, []byte("data:")) {
			err = l.note(reader, line, time.Now())
		}
		if err != nil {
			l.mu.Lock()
			l.failure = fmt.Errorf("the stream of %s: %w", user(reader), err)
			l.mu.Unlock()
			return
		}
	}
}

func (l *listeners) note(reader int, data []byte, at time.Time) error {
	_, text, _ := bytes.Cut(data, []byte(`"text":"`+numberMark))
	digits, _, _ := bytes.Cut(text, []byte(" "))
	number, err := strconv.Atoi(string(digits))
	if err != nil {
		return fmt.Errorf("an event is not a numbered tweet: %s", data)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, repeated := l.arrivals[delivery{reader, number}]; repeated {
		return fmt.Errorf("tweet %d came twice", number)
	}
	l.arrivals[delivery{reader, number}] = at
	return nil
}

// collect waits for count events, and returns those that have come since it
// last returned.
func (l *listeners) collect(count int) map[delivery]time.Time {
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		l.mu.Lock()
		arrivals, arrived, failure := l.arrivals, len(l.arrivals), l.failure
		if arrived >= count {
			l.arrivals = map[delivery]time.Time{}
		}
		l.mu.Unlock()
		l.s.must(failure)
		if arrived >= count {
			return arrivals
		}
		if time.Since(start) > time.Minute {
			l.s.b.Fatalf("only %d of %d events have come after a minute", arrived, count)
		}
	}
}
