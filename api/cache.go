package api

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/zeebo/xxh3"

	"github.com/trendline/trendline/trending"
)

const cachedReplies = 32

// replyCache holds encoded top-K replies. While the engine caches a result, it gives every reader the same
// pointer, so the pointer serves as the key.
type replyCache = lru.Cache[replyKey, encodedReply]

type replyKey struct {
	route  string
	result *trending.Result
}

type encodedReply struct {
	body []byte
	etag string
}

func newReplyCache() *replyCache {
	cache, _ := lru.New[replyKey, encodedReply](cachedReplies) // fails only for a size below 1
	return cache
}

// replyCached answers with the JSON of the value that shape builds from result, or with 304 if the client
// already has that reply.
func (c *call) replyCached(result *trending.Result, shape func() any) error {
	key := replyKey{c.FullPath(), result}
	reply, ok := c.h.replies.Get(key)
	if !ok {
		body, err := json.Marshal(shape())
		if err != nil {
			return err
		}
		reply = encodedReply{append(body, '\n'), fmt.Sprintf(`"%016x"`, xxh3.Hash(body))}
		c.h.replies.Add(key, reply)
	}
	c.Header("ETag", reply.etag)
	c.Header("Cache-Control", "private, max-age=1")
	if held := c.GetHeader("If-None-Match"); held == "*" || strings.Contains(held, reply.etag) {
		c.Status(http.StatusNotModified)
		return nil
	}
	c.send(http.StatusOK, jsonType, reply.body)
	return nil
}
