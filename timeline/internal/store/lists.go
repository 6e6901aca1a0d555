package store

import (
	"context"
	"strings"
)

// listSeparator joins a list's name to a user id. Neither holds a control character, so the rows of
// one list lie between its name with listSeparator, and its name with the next byte, listEnd.
const listSeparator, listEnd = "\n", "\v"

// ListEntry is a member of a user's list or, without a Member, the list itself.
//
// Both are rows of tl_relations under the owner, so they are distributed and backed up as follows are.
// A member also has a row in tl_relations_by_target, by which that user's erasure finds the list.
type ListEntry struct{ Owner, Name, Member string }

func (e ListEntry) row() []any {
	if e.Member == "" {
		return []any{e.Owner, int64(OwnsList), e.Name}
	}
	return []any{e.Owner, int64(Lists), e.Name + listSeparator + e.Member}
}

const listLookupKey = "target_id, kind, user_id"

func listLookupColumns(entries []ListEntry) []any {
	var rows [][]any
	for _, e := range entries {
		if e.Member != "" {
			rows = append(rows, []any{e.Member, int64(Lists), e.Owner + listSeparator + e.Name})
		}
	}
	return transpose(rows)
}

// InsertListEntries stores entries that are new.
func (t *Tx) InsertListEntries(ctx context.Context, entries []ListEntry) error {
	return t.exec(ctx, insert("tl_relations", relationKey, columnsOf(entries, ListEntry.row)...),
		insert("tl_relations_by_target", listLookupKey, listLookupColumns(entries)...))
}

// DeleteListEntries removes those of entries that are stored.
func (t *Tx) DeleteListEntries(ctx context.Context, entries []ListEntry) error {
	return t.exec(ctx, deleteKeys("tl_relations", relationKey, columnsOf(entries, ListEntry.row)...),
		deleteKeys("tl_relations_by_target", listLookupKey, listLookupColumns(entries)...))
}

// ListMembers returns, in order, up to limit members of a list, starting after a given one.
func (q Queries) ListMembers(ctx context.Context, owner, name, after string, limit int) ([]string, error) {
	prefix := name + listSeparator
	targets, err := column[string](ctx, q, query(`SELECT target_id FROM tl_relations WHERE user_id = $1 AND kind = $2 AND target_id > $3 AND target_id < $4
		ORDER BY target_id LIMIT $5`, owner, Lists, prefix+after, name+listEnd, limit))
	return pluck(targets, func(target string) string { return target[len(prefix):] }), err
}

// ListEntriesOf returns up to limit of the entries whose member is a user.
func (q Queries) ListEntriesOf(ctx context.Context, member string, limit int) ([]ListEntry, error) {
	lists, err := q.Sources(ctx, member, Lists, "", limit)
	return pluck(lists, func(list string) ListEntry {
		owner, name, _ := strings.Cut(list, listSeparator)
		return ListEntry{owner, name, member}
	}), err
}

// ListEntriesAfter returns the next entries. A user's lists come before their members.
func (q Queries) ListEntriesAfter(ctx context.Context, after ListEntry, limit int) ([]ListEntry, error) {
	var p Pair
	pairs, err := rowsOf(ctx, q, query(`SELECT user_id, target_id FROM tl_relations WHERE (user_id, kind, target_id) > ($1, $2, $3) AND kind + 0 IN ($4, $5)
		ORDER BY user_id, kind, target_id LIMIT $6`, append(after.row(), OwnsList, Lists, limit)...), &p, &p.User, &p.Target)
	return pluck(pairs, func(p Pair) ListEntry {
		name, member, _ := strings.Cut(p.Target, listSeparator)
		return ListEntry{p.User, name, member}
	}), err
}
