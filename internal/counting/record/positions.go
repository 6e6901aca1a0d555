package record

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Positions is a watermark in the whole log. For each partition, it holds the position after the last
// record that is covered. A partition that is absent is at 0. The positions that a bucket has counted
// up to are called its marks.
type Positions map[int]int64

// Covers reports whether p has got at least as far as other in every partition.
func (p Positions) Covers(other Positions) bool {
	for part, pos := range other {
		if p[part] < pos {
			return false
		}
	}
	return true
}

// Join returns the further of p and other in each partition. It changes neither.
func (p Positions) Join(other Positions) Positions {
	joined := make(Positions, len(p))
	maps.Copy(joined, p)
	for part, pos := range other {
		joined[part] = max(joined[part], pos)
	}
	return joined
}

// String gives the form that SQL and Redis store, as in "0:12 3:7".
func (p Positions) String() string {
	if len(p) == 0 {
		return ""
	}
	var fields []string
	for _, part := range slices.Sorted(maps.Keys(p)) {
		if p[part] > 0 {
			fields = append(fields, fmt.Sprintf("%d:%d", part, p[part]))
		}
	}
	return strings.Join(fields, " ")
}

// ParsePositions undoes String. It passes over what is not a partition's
// position: other programs that write to a bucket name their watermarks freely.
func ParsePositions(text string) Positions {
	p := Positions{}
	for field := range strings.FieldsSeq(text) {
		name, value, _ := strings.Cut(field, ":")
		if part, err := strconv.Atoi(name); err == nil {
			p[part], _ = strconv.ParseInt(value, 10, 64)
		}
	}
	return p
}
