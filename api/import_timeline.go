package api

import (
	"strconv"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/timeline"
)

func (h *handlers) importTweets(c *call, b *bulk) error {
	if err := h.claimKey(c, b); err != nil {
		return err
	}
	var (
		row       timeline.TweetRow
		keptID    wire.ID
		createdAt wire.Time
	)
	fields := map[string]any{
		"trendline_id": &keptID, "user_id": (*wire.ID)(&row.UserID), "text": &row.Text, "media": &row.Media, "metadata": &row.Metadata,
		"external_id": (*wire.ID)(&row.ExternalID), "created_at": &createdAt, "retweet_of": (*wire.ID)(&row.RetweetOf), "key": &row.Key,
	}
	parse := func(number int, line []byte) (timeline.TweetRow, error) {
		row, keptID, createdAt = timeline.TweetRow{}, "", wire.Time{}
		if err := decodeLine(line, fields); err != nil {
			return row, err
		}
		if keptID != "" {
			id, err := strconv.ParseInt(string(keptID), 10, 64)
			if row.ID = timeline.ID(id); err != nil || id <= 0 {
				return row, fault.Invalid.New("trendline_id: %.64q is not a tweet's id; your own ids go in external_id", keptID)
			}
		}
		if row.CreatedAt = createdAt.Time; row.ID == 0 && row.ExternalID == "" && row.Key == "" && b.key != "" {
			row.Key = b.key + "\n" + strconv.Itoa(number) + "\n" + string(line) // A key that is reused after a day must not hide other rows.
		}
		return row, nil
	}
	return storeRows(b, parse, func(rows []timeline.TweetRow) (timeline.ImportResult, error) {
		return h.Timelines.ImportTweets(c.ctx, rows, b.dryRun)
	})
}

func (h *handlers) importRelations(c *call, b *bulk) error {
	if err := h.claimKey(c, b); err != nil {
		return err
	}
	var row timeline.RelationRow
	kind := c.param("kind")
	fields := map[string]any{"user_id": (*wire.ID)(&row.UserID), kind: (*wire.ID)(&row.TargetID)}
	parse := func(_ int, line []byte) (timeline.RelationRow, error) {
		row = timeline.RelationRow{}
		err := decodeLine(line, fields)
		if err == nil && row.TargetID == "" {
			err = fault.Invalid.New("%s: required", kind)
		}
		return row, err
	}
	return storeRows(b, parse, func(rows []timeline.RelationRow) (timeline.ImportResult, error) {
		return h.Timelines.ImportRelations(c.ctx, bulkRelations[kind], rows, b.dryRun)
	})
}

// storeRows stores the lines that parse, and answers for each that is refused at either step.
func storeRows[Row any](b *bulk, parse func(number int, line []byte) (Row, error), store func([]Row) (timeline.ImportResult, error)) error {
	size := b.lineCount()
	rows, numbers := make([]Row, 0, size), make([]int, 0, size)
	for number, line := range b.lines() {
		if row, err := parse(number, line); err != nil {
			b.refuse(number, err)
		} else {
			rows, numbers = append(rows, row), append(numbers, number)
		}
	}
	if len(rows) == 0 {
		return nil
	}
	result, err := store(rows)
	if err != nil {
		return err
	}
	for _, refused := range result.Errors {
		b.refuse(numbers[refused.Row], refused.Err)
	}
	b.reply.Stored, b.reply.Existing = result.Stored, result.Duplicates
	return nil
}
