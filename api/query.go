package api

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/trendline/trendline/internal/platform/fault"
)

func (c *call) parseQuery(allowed []string) (err error) {
	if c.Request.URL.RawQuery == "" {
		return nil
	}
	if c.query, err = url.ParseQuery(c.Request.URL.RawQuery); err != nil {
		return fault.Invalid.New("the query string does not parse; percent-encode its values: %v", err)
	}
	for name, values := range c.query {
		family := name
		if _, ok := scopeField(name); ok {
			family = scopeParam
		}
		switch {
		case len(allowed) == 0:
			return fault.Invalid.New("unknown parameter %.64q: this route takes none", name)
		case !slices.Contains(allowed, family):
			return fault.Invalid.New("unknown parameter %.64q: this route takes %s", name, strings.Join(allowed, ", "))
		case name == scopeParam:
			return fault.Invalid.New("scope: name each field in brackets, as in scope[country]=DE")
		case len(values) > 1:
			return fault.Invalid.New("%.80s: given more than once", name)
		}
	}
	return nil
}

// optional reads a parameter into to, unless it is absent or empty.
func optional[T any](c *call, name string, to *T, parse func(string) (T, error)) (err error) {
	if text := c.query.Get(name); text != "" {
		if *to, err = parse(text); err != nil {
			return fault.At(err, "%s", name)
		}
	}
	return nil
}

// upTo reads whole numbers from 1 to most.
func upTo(most int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < 1 || n > most {
			return 0, fault.Invalid.New("%.64q is not a whole number from 1 to %d", text, most)
		}
		return n, nil
	}
}

func boolean(text string) (bool, error) {
	value, err := strconv.ParseBool(text)
	if err != nil {
		return false, fault.Invalid.New("%.64q is neither true nor false", text)
	}
	return value, nil
}

// ids returns the comma-separated values of the required query parameter "ids".
func (c *call) ids() ([]string, error) {
	if !c.query.Has("ids") {
		return nil, fault.Invalid.New("ids: required, as in ?ids=1,2")
	}
	return strings.FieldsFunc(c.query.Get("ids"), func(r rune) bool { return r == ',' }), nil
}
