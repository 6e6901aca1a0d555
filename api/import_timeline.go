package api

import (
	"context"
	"strconv"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
	"github.com/trendline/trendline/timeline"
)

func importTweets(c *call, b *bulk) error {
	var line struct {
		timeline.TweetRow
		keptID              wire.ID
		createdAt, editedAt wire.Time
		mentions            []wire.ID
	}
	row := &line.TweetRow
	fields := map[string]any{
		"trendline_id": &line.keptID, "user_id": (*wire.ID)(&row.UserID), "text": &row.Text, "media": &row.Media, "metadata": &row.Metadata,
		"external_id": (*wire.ID)(&row.ExternalID), "created_at": &line.createdAt, "retweet_of": (*wire.ID)(&row.RetweetOf), "key": &row.Key,
		"reply_to": (*wire.ID)(&row.ReplyTo), "quote_of": (*wire.ID)(&row.QuoteOf), "visibility": (*string)(&row.Visibility), "group": (*wire.ID)(&row.Group),
		"mentions": &line.mentions, "edited_at": &line.editedAt, "ancestors": &row.Ancestors, "may_stand_alone": &row.MayStandAlone, "deleted": &row.Deleted,
	}
	return storeRows(c, b, &line, fields, c.h.Timelines.ImportTweets, func(number int, text []byte) (timeline.TweetRow, error) {
		if line.keptID != "" {
			id, err := strconv.ParseInt(string(line.keptID), 10, 64)
			if row.ID = timeline.ID(id); err != nil || id <= 0 {
				return *row, fault.Invalid.New("trendline_id: %.64q is not a tweet's id; your own ids go in external_id", line.keptID)
			}
		}
		if row.ID == 0 && row.ExternalID == "" && row.Key == "" && b.key != "" {
			row.Key = b.key + "\n" + strconv.Itoa(number) + "\n" + string(text) // A key that is reused after a day must not hide other rows.
		}
		row.CreatedAt, row.EditedAt, row.Mentions = line.createdAt.Time, line.editedAt.Time, userIDs(line.mentions)
		return *row, nil
	})
}

func importRelations(c *call, b *bulk) error {
	var row timeline.RelationRow
	kind := c.param("kind")
	store := func(ctx context.Context, rows []timeline.RelationRow, dryRun bool) (timeline.ImportResult, error) {
		return c.h.Timelines.ImportRelations(ctx, timeline.Relation(kind), rows, dryRun)
	}
	return storeRows(c, b, &row, map[string]any{"user_id": (*wire.ID)(&row.UserID), kind: (*wire.ID)(&row.TargetID)}, store,
		func(int, []byte) (timeline.RelationRow, error) { return row, required(kind, row.TargetID) })
}

func importUsers(c *call, b *bulk) error {
	var row timeline.UserRow
	fields := map[string]any{"user_id": (*wire.ID)(&row.UserID), "name": &row.Name, "avatar_url": &row.AvatarURL, "metadata": &row.Metadata,
		"protected": &row.Protected, "suspended": &row.Suspended}
	return storeRows(c, b, &row, fields, c.h.Timelines.ImportUsers, func(int, []byte) (timeline.UserRow, error) { return row, nil })
}

func importGroups(c *call, b *bulk) error {
	var row timeline.GroupRow
	fields := map[string]any{"group": (*wire.ID)(&row.GroupID), "name": &row.Name, "owner": (*wire.ID)(&row.Owner), "metadata": &row.Metadata, "private": &row.Private}
	return storeRows(c, b, &row, fields, c.h.Timelines.ImportGroups, func(int, []byte) (timeline.GroupRow, error) { return row, required("group", row.GroupID) })
}

func importMembers(c *call, b *bulk) error {
	var row timeline.MemberRow
	return storeRows(c, b, &row, map[string]any{"user_id": (*wire.ID)(&row.UserID), "member_of": (*wire.ID)(&row.GroupID)}, c.h.Timelines.ImportMembers,
		func(int, []byte) (timeline.MemberRow, error) { return row, required("member_of", row.GroupID) })
}

func importLikes(c *call, b *bulk) error {
	return importMarks(c, b, "tweet", c.h.Timelines.ImportLikes)
}

func importBookmarks(c *call, b *bulk) error {
	return importMarks(c, b, "bookmarks", c.h.Timelines.ImportBookmarks)
}

// importMarks imports lines that name their tweet in the field target.
func importMarks(c *call, b *bulk, target string, store importer[timeline.MarkRow]) error {
	var line struct {
		timeline.MarkRow
		createdAt wire.Time
	}
	fields := map[string]any{"user_id": (*wire.ID)(&line.UserID), target: (*wire.ID)(&line.Tweet), "emoji": &line.Emoji, "created_at": &line.createdAt}
	return storeRows(c, b, &line, fields, store, func(int, []byte) (timeline.MarkRow, error) {
		line.CreatedAt = line.createdAt.Time
		return line.MarkRow, required(target, line.Tweet)
	})
}

func required(field, value string) error {
	if value == "" {
		return fault.Invalid.New("%s: required", field)
	}
	return nil
}

// importer is a method of the timelines that imports rows.
type importer[Row any] func(ctx context.Context, rows []Row, dryRun bool) (timeline.ImportResult, error)

// storeRows imports the lines of a body. For each line it resets *line, decodes into fields (which point into
// *line), and calls finish to build a row from that. It then passes all the rows to store. A line that is
// refused at any of these steps is listed in the reply.
func storeRows[Line, Row any](c *call, b *bulk, line *Line, fields map[string]any, store importer[Row], finish func(number int, text []byte) (Row, error)) error {
	if err := c.h.claimIdempotencyKey(c, b); err != nil {
		return err
	}
	size := b.lineCount()
	rows, numbers := make([]Row, 0, size), make([]int, 0, size)
	for number, text := range b.lines() {
		var row Row
		*line = *new(Line)
		err := decodeLine(text, fields)
		if err == nil {
			row, err = finish(number, text)
		}
		if err != nil {
			b.refuse(number, err)
		} else {
			rows, numbers = append(rows, row), append(numbers, number)
		}
	}
	if len(rows) == 0 {
		return nil
	}
	result, err := store(c.ctx, rows, b.dryRun)
	if err != nil {
		return err
	}
	for _, refused := range result.Errors {
		b.refuse(numbers[refused.Row], refused.Err)
	}
	b.reply.Stored, b.reply.Existing, b.reply.Deleted, b.reply.Detached = result.Stored, result.Duplicates, result.Deleted, result.Detached
	return nil
}

func importLists(c *call, b *bulk) error {
	var row timeline.ListRow
	fields := map[string]any{"user_id": (*wire.ID)(&row.UserID), "list": (*wire.ID)(&row.List), "member": (*wire.ID)(&row.MemberID)}
	return storeRows(c, b, &row, fields, c.h.Timelines.ImportLists, func(int, []byte) (timeline.ListRow, error) { return row, required("list", row.List) })
}

func importTags(c *call, b *bulk) error {
	var row timeline.TagRow
	return storeRows(c, b, &row, map[string]any{"user_id": (*wire.ID)(&row.UserID), "tag": &row.Tag}, c.h.Timelines.ImportTags,
		func(int, []byte) (timeline.TagRow, error) { return row, required("tag", row.Tag) })
}
