package archive

import (
	"cmp"
	"crypto/rand"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/trendline/trendline/internal/counting/bucket"
)

const (
	// mixed stands for the hour of a file that holds many.
	mixed = "mixed"
	// maxHourFiles bounds the files that one table becomes, besides one mixed
	// file for each dataset.
	maxHourFiles = 256
)

// partition is a folder of the archive, which holds one hour of one dataset. It is unrelated to the
// partitions of the log.
type partition struct {
	dataset dataset
	hour    string
}

// newPath returns a path that no file has had. The prefixes keep a category
// such as ".." from meaning anything to a file system. A colon is written %3A, as Hive
// does, because Hadoop refuses one in a path.
func (p partition) newPath() string {
	return p.dataset.format().root() + "/category=" + url.QueryEscape(p.dataset.category()) + "/hour=" + p.hour + "/" + strings.ToLower(rand.Text()) + ".parquet"
}

// plan is the groups of a table that make one file, in the order of its rows.
type plan struct {
	partition
	groups []uint32
	weight int64
}

// planOneFile plans a single file for a table of one dataset.
func (t *table) planOneFile(p partition) plan {
	groups := t.groupsInOrder()
	return plan{partition: p, groups: groups, weight: t.weight()}
}

// groupsInOrder keeps each hour of a dataset together, and within it each scope, so
// that a reader of one scope can skip most row groups.
func (t *table) groupsInOrder() []uint32 {
	t.drain()
	return slices.SortedFunc(maps.Values(t.byKey), func(i, j uint32) int {
		a, b := &t.groups[i], &t.groups[j]
		return cmp.Or(cmp.Compare(a.dataset, b.dataset), cmp.Compare(startOfHour(a.minute), startOfHour(b.minute)),
			cmp.Compare(a.series, b.series), cmp.Compare(a.minute, b.minute))
	})
}

// planByHour plans a file for each of the heaviest hours, and mixed files for the rest.
func (t *table) planByHour() []plan {
	type run struct{ from, to, weight int64 } // the groups order[from:to], which make up one hour
	order := t.groupsInOrder()
	var runs []run
	var previous groupKey
	for i, g := range order {
		key := groupKey{string(t.groups[g].dataset), startOfHour(t.groups[g].minute)}
		if i == 0 || key != previous {
			runs, previous = append(runs, run{from: int64(i)}), key
		}
		last := &runs[len(runs)-1]
		last.to, last.weight = int64(i+1), last.weight+t.groups[g].weight
	}
	if len(runs) > maxHourFiles {
		slices.SortFunc(runs, func(a, b run) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(b.from, a.from)) })
		slices.SortFunc(runs[maxHourFiles:], func(a, b run) int { return cmp.Compare(a.from, b.from) })
	}
	var plans []plan
	for i, s := range runs {
		first := t.groups[order[s.from]]
		p := partition{first.dataset, mixed}
		if i < maxHourFiles {
			p.hour = bucket.Time(first.minute).Format("2006-01-02T15")
		}
		if i == 0 || plans[len(plans)-1].partition != p {
			plans = append(plans, plan{partition: p})
		}
		last := &plans[len(plans)-1]
		last.groups, last.weight = append(last.groups, order[s.from:s.to]...), last.weight+s.weight
	}
	return plans
}

func startOfHour(minute int64) int64 { return bucket.Floor(minute, bucket.Hour) }
