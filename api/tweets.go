package api

import (
	"encoding/json"
	"net/http"

	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/timeline"
)

func (h *handlers) publish(c *call) error {
	var (
		draft            timeline.Draft
		user, externalID wire.ID
		createdAt        *wire.Time
		metadata         *json.RawMessage
		mentions         []wire.ID
	)
	err := c.decode(map[string]any{
		"user_id": &user, "text": &draft.Text, "media": &draft.Media, "metadata": &metadata,
		"external_id": &externalID, "created_at": &createdAt, "reply_to": (*wire.ID)(&draft.ReplyTo), "quote_of": (*wire.ID)(&draft.QuoteOf),
		"visibility": (*string)(&draft.Visibility), "group": (*wire.ID)(&draft.Group), "mentions": &mentions,
	})
	if err != nil {
		return err
	}
	if draft.UserID, err = c.actAs(string(user)); err != nil {
		return err
	}
	if draft.Mentions = userIDs(mentions); metadata != nil {
		draft.Metadata = *metadata
	}
	if createdAt != nil {
		draft.CreatedAt, err = createdAt.Time, c.serversOnly("created_at")
	}
	if externalID != "" {
		draft.ExternalID, err = string(externalID), c.serversOnly("external_id")
	}
	if err != nil {
		return err
	}
	if draft.IdempotencyKey, err = c.idempotencyKey(); err != nil {
		return err
	}
	return c.published(h.Timelines.Publish(c.ctx, draft))
}

func (h *handlers) retweet(c *call) error {
	var named wire.ID
	if err := c.decode(map[string]any{"user_id": &named}); err != nil {
		return err
	}
	user, err := c.actAs(string(named))
	if err != nil {
		return err
	}
	key, err := c.idempotencyKey()
	if err != nil {
		return err
	}
	return c.published(h.Timelines.Retweet(c.ctx, user, c.param("id"), key))
}

func (c *call) published(tweet timeline.Tweet, created bool, err error) error {
	if err != nil {
		return err
	}
	if !created {
		return c.reply(http.StatusOK, tweet)
	}
	c.Header("Location", "/v1/tweets/"+tweet.ID.String())
	return c.reply(http.StatusCreated, tweet)
}

// userIDs converts ids to strings. Nil stays nil, because an absent list and an empty one mean different
// things.
func userIDs(ids []wire.ID) []string {
	if ids == nil {
		return nil
	}
	users := make([]string, len(ids))
	for i, id := range ids {
		users[i] = string(id)
	}
	return users
}

func getTweet(c *call) error { return c.ok(c.timelines().Get(c.ctx, c.param("id"))) }

func getTweets(c *call) error {
	ids, err := c.ids()
	if err != nil {
		return err
	}
	return c.tweets(c.timelines().GetMany(c.ctx, ids))
}

func thread(c *call) error { return c.tweets(c.timelines().Thread(c.ctx, c.param("id"))) }

func (c *call) tweets(tweets []timeline.Tweet, err error) error {
	return c.ok(map[string]any{"tweets": tweets}, err)
}

func editTweet(c *call) error {
	var edit timeline.Edit
	var mentions []wire.ID
	if err := c.decode(map[string]any{"text": &edit.Text, "media": &edit.Media, "metadata": &edit.Metadata, "mentions": &mentions}); err != nil {
		return err
	}
	edit.Mentions = userIDs(mentions)
	return c.ok(c.timelines().Edit(c.ctx, c.param("id"), edit))
}

func like(c *call) error {
	var emoji string
	if err := c.decode(map[string]any{"emoji": &emoji}); err != nil {
		return err
	}
	return c.noContent(c.timelines().Like(c.ctx, c.param("id"), c.param("tweet"), emoji))
}

func deleteTweet(c *call) error {
	author := c.caller.User
	if c.moderates() {
		author = "" // The tweet may be anyone's.
	}
	return c.noContent(c.timelines().Delete(c.ctx, author, c.param("id")))
}
