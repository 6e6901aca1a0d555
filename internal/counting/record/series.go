package record

import (
	"net/url"
	"strings"

	"github.com/trendline/trendline/internal/platform/fault"
)

// ScopeSeparator stands between the category and the scope in the name of a series.
//
// A series is a stream of events that has buckets of its own. It is a whole category, such as "video",
// or one scope of a category, such as "video?country=DE&department=shoes". A scope is written as a
// URL's query, with its fields in order of name, and so holds no brace or space.
const ScopeSeparator = "?"

// Series names a scope of a category, or the whole category if scope is empty.
func Series(category, scope string) string {
	if scope == "" {
		return category
	}
	return category + ScopeSeparator + scope
}

// AppendSeries appends the name of a series to dst. Its scope has the field names[i], with the value
// values[i], for each i in indexes. The names and values must be escaped already, and the indexes must
// be in order of name.
func AppendSeries(dst []byte, category string, names, values []string, indexes []int) []byte {
	dst = append(dst, category...)
	separator := ScopeSeparator
	for _, i := range indexes {
		dst = append(append(append(append(dst, separator...), names[i]...), '='), values[i]...)
		separator = "&"
	}
	return dst
}

// SplitSeries undoes Series.
func SplitSeries(series string) (category, scope string) {
	category, scope, _ = strings.Cut(series, ScopeSeparator)
	return category, scope
}

// ParseScope returns the fields of a scope. Their Encode method gives its canonical form.
func ParseScope(scope string) (url.Values, error) {
	fields, err := url.ParseQuery(scope)
	if err != nil {
		return nil, fault.Invalid.New("scope: must be name=value pairs, as in a URL's query: %v", err)
	}
	for name, values := range fields {
		if len(values) > 1 || values[0] == "" {
			return nil, fault.Invalid.New("scope[%.64s]: must have one value, which is not empty", name)
		}
		if err := CheckFieldValue(values[0]); err != nil {
			return nil, fault.At(err, "scope[%.64s]", name)
		}
	}
	return fields, nil
}

// ScopeFields returns the fields of a canonical scope, or nil for the empty one.
func ScopeFields(scope string) map[string]string {
	if scope == "" {
		return nil
	}
	parsed, _ := url.ParseQuery(scope)
	fields := make(map[string]string, len(parsed))
	for name := range parsed {
		fields[name] = parsed.Get(name)
	}
	return fields
}
