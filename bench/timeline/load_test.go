package timeline

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	clients = 32
	writers = 64
	// spell is how long one measurement runs.
	spell = 2 * time.Second
)

// client is one keep-alive connection. It is lighter than http.Client, which
// would take a good part of the CPU that is being measured.
type client struct {
	conn  net.Conn
	in    *bufio.Reader
	host  string
	rng   *rand.Rand
	reply bytes.Buffer
}

func dial(url string, seed uint64) (*client, error) {
	host := strings.TrimPrefix(url, "http://")
	conn, err := net.Dial("tcp", host)
	return &client{conn: conn, in: bufio.NewReaderSize(conn, 32<<10), host: host, rng: rand.New(rand.NewPCG(seed, 0))}, err
}

func (c *client) do(method, path, body string) error {
	_, err := fmt.Fprintf(c.conn, "%s %s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", method, path, c.host, len(body), body)
	if err != nil {
		return err
	}
	response, err := http.ReadResponse(c.in, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	c.reply.Reset()
	if _, err = io.Copy(&c.reply, response.Body); err == nil && response.StatusCode >= 300 {
		err = fmt.Errorf("%s %s: %s: %s", method, path, response.Status, &c.reply)
	}
	return err
}

func (c *client) pick(from []string) string { return from[c.rng.IntN(len(from))] }

func (c *client) home(reader string) error { return c.do("GET", "/v1/users/"+reader+"/home", "") }

func (c *client) post(author string) error {
	return c.do("POST", "/v1/tweets", `{"user_id":"`+author+`","text":"`+text(c.rng)+`"}`)
}

// load has n clients repeat a request for a spell, and returns the requests a second.
func (s *site) load(url string, n int, request func(*client) error) float64 {
	counts := make([]int, n)
	var group errgroup.Group
	start := time.Now()
	for i := range n {
		seed := s.rng.Uint64()
		group.Go(func() error {
			c, err := dial(url, seed)
			if err != nil {
				return err
			}
			defer c.conn.Close()
			for ; err == nil && time.Since(start) < spell; counts[i]++ {
				err = request(c)
			}
			return err
		})
	}
	s.must(group.Wait())
	total := 0
	for _, count := range counts {
		total += count
	}
	return float64(total) / time.Since(start).Seconds()
}

// compare loads each server in turn, three times over, and returns their medians.
func (s *site) compare(n int, request func(*client) error, urls ...string) []float64 {
	rates := make([][]float64, len(urls))
	for range 3 {
		for i, url := range urls {
			rates[i] = append(rates[i], s.load(url, n, request))
		}
	}
	medians := make([]float64, len(urls))
	for i := range urls {
		medians[i] = quantile(rates[i], 0.5)
	}
	return medians
}

func quantile(values []float64, q float64) float64 {
	slices.Sort(values)
	return values[int(q*float64(len(values)-1)+0.5)]
}

func millisSince(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }
