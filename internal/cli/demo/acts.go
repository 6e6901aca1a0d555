package demo

import (
	"context"
	"errors"
	"net/http"

	"github.com/trendline/trendline/internal/cli/client"
)

// act sends something that a user does. Unlike an import, it notifies those whom it concerns.
// A refusal is no error, because whoever is trying things out may have deleted the tweet, or
// blocked or suspended the user.
func (d *Demo) act(ctx context.Context, method, path string, in, out any) error {
	err := d.client.Send(ctx, method, path, in, out)
	var problem *client.Problem
	if errors.As(err, &problem) && (problem.Status == http.StatusNotFound || problem.Status == http.StatusForbidden) {
		return nil
	}
	return err
}

// post returns the new tweet's id, which is empty if the tweet was refused.
func (d *Demo) post(ctx context.Context, t tweet) (string, error) {
	var posted struct{ ID string }
	err := d.act(ctx, http.MethodPost, "/v1/tweets", t, &posted)
	return posted.ID, err
}

func (d *Demo) like(ctx context.Context, user, id, emoji string) error {
	return d.act(ctx, http.MethodPut, "/v1/users/"+user+"/likes/"+id, struct {
		Emoji string `json:"emoji,omitempty"`
	}{emoji}, nil)
}

func (d *Demo) retweet(ctx context.Context, user, id string) error {
	return d.act(ctx, http.MethodPost, "/v1/tweets/"+id+"/retweets", tweet{UserID: user}, nil)
}
