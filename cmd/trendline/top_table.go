package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"github.com/trendline/trendline/internal/platform/printable"
	"github.com/trendline/trendline/trending"
)

// maxItemWidth keeps one long item from pushing every figure off the screen. It is still printed whole.
const maxItemWidth = 48

// topTable formats a list as a table. It leaves out the columns that would add nothing, such as the score of
// a ranking by count.
func topTable(r *trending.Result) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s by %s, %s\n", printable.String(title(r.Category, r.Scope)), printable.String(string(r.By)), timeRange(r.Start, r.End))
	columns := []struct {
		title string
		shown bool
		cell  func(trending.Item) string
	}{
		{"RANK", true, func(i trending.Item) string { return fmt.Sprint(i.Rank) }},
		{"ITEM", true, func(i trending.Item) string { return printable.String(i.Item) }},
		{"SCORE", r.By != trending.ByCount, func(i trending.Item) string { return grouped.Sprintf("%.2f", i.Score) }},
		{"COUNT", true, func(i trending.Item) string { return grouped.Sprint(i.ApproxCount) }},
		{"AT MOST", slices.ContainsFunc(r.Items, func(i trending.Item) bool { return i.MaxCount != i.ApproxCount }),
			func(i trending.Item) string { return grouped.Sprint(i.MaxCount) }},
		{"USERS", slices.ContainsFunc(r.Items, func(i trending.Item) bool { return i.Users > 0 }), usersCell},
	}
	lines := make([]string, 1+len(r.Items))
	for _, column := range columns {
		if !column.shown {
			continue
		}
		cells := []string{column.title}
		for _, item := range r.Items {
			cells = append(cells, column.cell(item))
		}
		for i, cell := range aligned(cells, column.title == "ITEM") {
			lines[i] += cell + "  "
		}
	}
	if r.UnknownCategory {
		lines[0] = "Nothing to list. There is no such category; check --category."
	} else if len(r.Items) == 0 {
		lines[0] = "Nothing to list. Try a longer --window or another --category."
	}
	for _, line := range lines {
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	if !r.Exact && r.MaxUnlisted != nil && len(r.Items) > 0 {
		b.WriteString(grouped.Sprintf("No other item has more than %d.\n", *r.MaxUnlisted))
	}
	return b.String() + warnings(r.Stale, r.Rebuilding)
}

func warnings(stale, rebuilding bool) (lines string) {
	if stale {
		lines += "This list is old: the server cannot reach Redis.\n"
	}
	if rebuilding {
		lines += "These counts are not whole yet: the server is rebuilding them.\n"
	}
	return lines
}

func timeRange(start, end time.Time) string {
	const minute = "2006-01-02 15:04"
	return start.UTC().Format(minute) + " to " + end.UTC().Format(minute) + " UTC"
}

// title names a list and its scope, as in "product (country=DE)".
func title(name string, scope map[string]string) string {
	if len(scope) == 0 {
		return name
	}
	var fields []string
	for _, field := range slices.Sorted(maps.Keys(scope)) {
		fields = append(fields, field+"="+scope[field])
	}
	return name + " (" + strings.Join(fields, ", ") + ")"
}

func usersCell(item trending.Item) string {
	if item.Users == 0 {
		return "-"
	}
	return grouped.Sprint(item.Users)
}

// aligned pads cells to the same width on a terminal, where an ideograph takes two columns.
func aligned(cells []string, left bool) []string {
	width := 0
	for _, cell := range cells {
		width = max(width, min(uniseg.StringWidth(cell), maxItemWidth))
	}
	for i, cell := range cells {
		if padding := strings.Repeat(" ", max(0, width-uniseg.StringWidth(cell))); left {
			cells[i] = cell + padding
		} else {
			cells[i] = padding + cell
		}
	}
	return cells
}
