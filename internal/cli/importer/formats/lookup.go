package formats

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// first returns the first value at paths that is not null or "".
func first(r gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if v := r.Get(path); v.Type != gjson.Null && v.Raw != `""` {
			return v
		}
	}
	return gjson.Result{}
}

// has reports whether any of the paths has a value that is not null or "".
func has(r gjson.Result, paths ...string) bool { return first(r, paths...).Exists() }

// str returns the result of first as text. A number keeps the digits that it was written with, and the
// wrappers that mongoexport adds, such as {"$date": …}, are removed.
func str(r gjson.Result, paths ...string) string {
	v := first(r, paths...)
	if v.IsObject() {
		return str(v, "$numberLong", "$numberInt", "$date")
	}
	return cmp.Or(v.Str, v.Raw)
}
