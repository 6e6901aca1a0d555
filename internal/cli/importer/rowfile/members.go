package rowfile

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/trendline/trendline/internal/platform/wire"
)

// maxNesting is how many objects deep members become columns.
const maxNesting = 3

// parse makes a row's columns and values of one object.
func (r *jsonReader) parse(text []byte, row *Row) error {
	if text[0] != '{' {
		return errNotObject
	}
	if !json.Valid(text) {
		if text = withoutNaN(text); !json.Valid(text) {
			return fmt.Errorf("bad JSON: %w", json.Unmarshal(text, new(struct{})))
		}
	}
	if err := wire.CheckText(text); err != nil {
		return err
	}
	r.scratch = r.scratch[:0]
	r.flatten(gjson.ParseBytes(text), "", 1, row)
	if !slices.Equal(r.scratch, r.columns) {
		r.columns = slices.Clone(r.scratch)
	}
	row.Columns = r.columns
	return nil
}

func (r *jsonReader) flatten(object gjson.Result, prefix string, depth int, row *Row) {
	for key, written := range object.ForEach {
		member := withoutMongoType(written)
		value := Value{Text: member.Raw}
		switch member.Type {
		case gjson.String:
			value = Value{Text: member.Str, Exact: true}
		case gjson.Null:
			value = Value{}
		}
		if written.IsObject() {
			value.Object = written.Raw
		}
		r.scratch = append(r.scratch, Column{Name: prefix + key.Str, Nested: member.Type == gjson.JSON})
		row.Values = append(row.Values, value)
		if member.IsObject() && depth < maxNesting {
			r.flatten(member, prefix+key.Str+".", depth+1, row)
		}
	}
}

var mongoTypes = []string{"$oid", "$date", "$numberLong", "$numberInt", "$numberDouble", "$numberDecimal"}

// withoutNaN writes null for the bare NaN that Python writes for a gap in a column.
func withoutNaN(text []byte) []byte {
	return stringOrNaN.ReplaceAllFunc(text, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return []byte("null")
	})
}

var stringOrNaN = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\bNaN\b`)

// withoutMongoType unwraps the likes of {"$date": {"$numberLong": "…"}}, as mongoexport writes them.
func withoutMongoType(v gjson.Result) gjson.Result {
	for range 2 {
		if !v.IsObject() {
			break
		}
		for key, member := range v.ForEach {
			if slices.Contains(mongoTypes, key.Str) {
				v = member
			}
			break
		}
	}
	return v
}
