package trending

import "github.com/trendline/trendline/internal/counting/bucket"

// request is a resolved query, asked at one moment.
type request struct {
	Query
	epoch
	span span
}

// epoch changes each minute, and whenever the cached answers are invalidated. An answer is fresh only
// for a request of the same epoch, however recently it was built.
type epoch struct {
	minute int64
	// generation counts this engine's calls of invalidateAnswers.
	generation int64
}

func (e *Engine) newRequest(q Query) (req request, err error) {
	now := e.opts.Now()
	req.epoch = epoch{bucket.MinuteOf(now), e.generation.Load()}
	if req.Query, err = q.Resolve(now); err == nil {
		req.span, err = spanOf(req.Query, req.minute)
	}
	return req, err
}

// buckets returns the buckets of a series that make up the request's span, newest first.
func (req request) buckets(series string) []bucket.ID {
	return req.span.cover(series, req.minute, req.By != ByDecay)
}
