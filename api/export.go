package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/timeline"
)

const exportPiece = 64 << 10

var exportParams = []string{"end_marker"}

// exportedTweet has no member named id, which in any other file is the adopter's own.
type exportedTweet struct {
	ID         timeline.ID      `json:"trendline_id"`
	UserID     string           `json:"user_id"`
	Text       string           `json:"text,omitempty"`
	Media      []timeline.Media `json:"media,omitempty"`
	Metadata   json.RawMessage  `json:"metadata,omitempty"`
	ExternalID string           `json:"external_id,omitempty"`
	CreatedAt  time.Time        `json:"created_at,omitzero"`
	RetweetOf  string           `json:"retweet_of,omitempty"`
}

type exportedRelation struct {
	UserID  string `json:"user_id"`
	Follows string `json:"follows,omitempty"`
	Mutes   string `json:"mutes,omitempty"`
	Blocks  string `json:"blocks,omitempty"`
}

func (h *handlers) exportRows(c *call) error {
	kind := c.param("kind")
	if kind == "tweets" {
		return streamRows(c, h.Timelines.ExportTweets(c.ctx), func(r timeline.TweetRow) any {
			return exportedTweet{r.ID, r.UserID, r.Text, r.Media, r.Metadata, r.ExternalID, r.CreatedAt.UTC(), r.RetweetOf}
		})
	}
	relation, ok := bulkRelations[kind]
	if !ok {
		return fault.NotFound.New("cannot export %.64q: the kinds are tweets, follows, mutes and blocks", kind)
	}
	return streamRows(c, h.Timelines.ExportRelations(c.ctx, relation), func(r timeline.RelationRow) any {
		switch relation {
		case timeline.Mutes:
			return exportedRelation{UserID: r.UserID, Mutes: r.TargetID}
		case timeline.Blocks:
			return exportedRelation{UserID: r.UserID, Blocks: r.TargetID}
		}
		return exportedRelation{UserID: r.UserID, Follows: r.TargetID}
	})
}

// streamRows writes rows as JSON Lines. Once the reply has begun, a failure can
// only be told by spoiling it: with a line that is not JSON, for whoever reads
// the saved file, and a broken connection, for the program that is saving it.
func streamRows[Row any](c *call, rows iter.Seq2[Row, error], line func(Row) any) error {
	var endMarker bool
	if err := optional(c, "end_marker", &endMarker, boolean); err != nil {
		return err
	}
	var piece bytes.Buffer
	encoder := json.NewEncoder(&piece)
	encoder.SetEscapeHTML(false) // Escapes could take metadata past its limit.
	write := func() error {
		c.Header("Content-Type", "application/x-ndjson")
		c.extend()
		_, err := piece.WriteTo(c.Writer)
		return err
	}
	count := 0
	for row, err := range rows {
		if err == nil {
			err = encoder.Encode(line(row))
		}
		if count++; err == nil && piece.Len() >= exportPiece {
			err = write()
		}
		if err != nil && !c.Writer.Written() {
			return err
		}
		if err != nil {
			c.h.Logger.Warn("an export broke off", "request_id", c.id, "error", err)
			piece.WriteString(wire.BrokenExport + ": the server's log has the cause under request_id " + c.id + "\n")
			if write() == nil {
				c.Writer.Flush()
			}
			panic(http.ErrAbortHandler)
		}
	}
	if endMarker {
		fmt.Fprintf(&piece, "{\"end_of_export\":%d}\n", count)
	}
	return write()
}
