package timeline

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	importBatch   = 10_000 // the most lines that a request may have
	importsAtOnce = 2
)

// setFollows makes g the site's graph, and imports the readers that are new in it.
func (s *site) setFollows(g graph) {
	s.importLines("follows", func(add func(string)) {
		for reader := len(s.follows); reader < len(g); reader++ {
			prefix := `{"user_id":"` + user(reader) + `","follows":"`
			for _, author := range g[reader] {
				add(prefix + user(int(author)) + `"}`)
			}
		}
	})
	s.follows = g
}

// importHistory imports n tweets by random authors.
func (s *site) importHistory(n int) {
	s.history = newHistory(s.rng, n)
	s.importLines("tweets", func(add func(string)) {
		for _, t := range s.history {
			add(fmt.Sprintf(`{"user_id":%q,"text":%q,"created_at":%q}`, user(t.author), t.text, t.at.Format(time.RFC3339Nano)))
		}
	})
}

// importLines imports the lines that produce adds, and fails unless all are stored.
func (s *site) importLines(kind string, produce func(add func(line string))) {
	start := time.Now()
	group, ctx := errgroup.WithContext(s.b.Context())
	group.SetLimit(importsAtOnce)
	var batch []byte
	var total, batched int
	flush := func() {
		body, lines := batch, batched
		batch, batched = nil, 0
		if lines > 0 && ctx.Err() == nil {
			group.Go(func() error { return s.importBody(kind, body, lines) })
		}
	}
	produce(func(line string) {
		batch = append(append(batch, line...), '\n')
		total++
		if batched++; batched == importBatch {
			flush()
		}
	})
	flush()
	s.must(group.Wait())
	progress(start, "Imported %d %s", total, kind)
}

func (s *site) importBody(kind string, body []byte, lines int) error {
	data, err := s.call(http.MethodPost, "/v1/import/"+kind, bytes.NewReader(body))
	if err != nil {
		return err
	}
	var reply struct{ Stored int }
	if err := json.Unmarshal(data, &reply); err != nil || reply.Stored != lines {
		return fmt.Errorf("importing %d %s: %.500s", lines, kind, data)
	}
	return nil
}
