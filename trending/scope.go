package trending

import "net/url"

// Scope encodes fields for Query.Scope or Event.Fields, in the form of a URL's query, such as
// "country=DE&department=shoes". Those two are strings, and not maps, so that a Query and an Event can
// be compared with ==.
func Scope(fields map[string]string) string {
	values := url.Values{}
	for name, value := range fields {
		values.Set(name, value)
	}
	return values.Encode()
}
