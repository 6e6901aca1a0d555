package rig

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// Request is one call of the API.
type Request struct {
	Method, Path, Body string
	Key                string // the Idempotency-Key
	Token              string // in place of the site's server key
}

// Reply is the answer to a Request. Its Status is 0 when none came.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

func (r Reply) String() string { return fmt.Sprintf("%d %.400s", r.Status, r.Body) }

// Decode reads a successful reply into value.
func (r Reply) Decode(value any) error {
	if r.Status/100 != 2 {
		return errors.New(r.String())
	}
	return json.Unmarshal(r.Body, value)
}

// retryable reports whether the reply leaves the outcome open.
func (r Reply) retryable() bool { return r.Status == 0 || r.Status == http.StatusServiceUnavailable }

// Prepare returns r as a request to this instance, for Send.
func (i *Instance) Prepare(ctx context.Context, r Request) (*http.Request, error) {
	base := i.url.Load()
	if base == nil {
		return nil, errors.New("the instance has stopped")
	}
	request, err := http.NewRequestWithContext(ctx, r.Method, *base+r.Path, strings.NewReader(r.Body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+cmp.Or(r.Token, i.site.key))
	if r.Key != "" {
		request.Header.Set("Idempotency-Key", r.Key)
		request.GetBody = nil // Or net/http would retry unseen.
	}
	return request, nil
}

// Send sends a prepared request and reads the whole reply.
func (i *Instance) Send(request *http.Request) Reply {
	response, err := i.site.http.Do(request)
	if err != nil {
		return Reply{Body: []byte(err.Error())}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return Reply{Body: []byte(err.Error())}
	}
	return Reply{response.StatusCode, response.Header, body}
}

// Do sends r once.
func (i *Instance) Do(r Request) Reply {
	request, err := i.Prepare(i.site.t.Context(), r)
	if err != nil {
		return Reply{Body: []byte(err.Error())}
	}
	return i.Send(request)
}

// Get reads path once.
func (i *Instance) Get(path string) Reply { return i.Do(Request{Method: http.MethodGet, Path: path}) }

// Metric returns the value of an unlabelled Prometheus metric.
func (i *Instance) Metric(name string) float64 {
	i.site.t.Helper()
	reply := i.Get("/metrics")
	_, rest, _ := strings.Cut(string(reply.Body), "\n"+name+" ")
	text, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		i.site.t.Fatalf("no metric %s in: %s", name, reply)
	}
	return value
}
