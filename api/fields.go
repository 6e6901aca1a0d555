package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
)

// maxObject has room for the largest tweet with every character escaped.
const maxObject = 256 << 10

// decode reads a body that is one JSON object. fields maps the name of each allowed member to the pointer
// that receives its value. Members are decoded one by one, so that every error can name its field.
func (c *call) decode(fields map[string]any) error {
	body, err := c.body(maxObject)
	if err != nil {
		return err
	}
	if body = bytes.TrimPrefix(body, []byte("\ufeff")); len(bytes.TrimSpace(body)) == 0 {
		return nil
	}
	if decodeStrings(body, fields) {
		return nil
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(body, &members); err != nil {
		var syntax *json.SyntaxError
		if errors.As(err, &syntax) {
			return fault.Invalid.New("line %d: the body is not JSON: %v", 1+bytes.Count(body[:syntax.Offset], []byte("\n")), err)
		}
		return fault.Invalid.New("the body must be one JSON object")
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		to, known := fields[name]
		if !known {
			return unknownField(name, fields)
		}
		if err := decodeField(members[name], to); err != nil {
			return fault.At(err, "%s", name)
		}
	}
	return nil
}

// decodeStrings is the quick way for the commonest body, whose members are all strings
// in known fields. It reports false for any other, which must then be decoded in full.
func decodeStrings(body []byte, fields map[string]any) bool {
	if body[0] != '{' || !gjson.ValidBytes(body) || wire.CheckText(body) != nil {
		return false
	}
	for name, value := range gjson.ParseBytes(body).ForEach {
		if value.Type != gjson.String || !setString(fields[name.Str], value.Str) {
			return false
		}
	}
	return true
}

func decodeField(raw json.RawMessage, to any) error {
	if err := wire.CheckText(raw); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	var mismatch *json.UnmarshalTypeError
	switch err := decoder.Decode(to); {
	case err == nil || errors.Is(err, fault.Invalid):
		return err
	case errors.As(err, &mismatch):
		return fault.Invalid.New("%s", strings.TrimSpace(mismatch.Field+" cannot be a JSON "+mismatch.Value))
	default:
		return fault.Invalid.New("%.128s", strings.TrimPrefix(err.Error(), "json: "))
	}
}

// decodeLine is like call.decode, for one line of an import. Nearly all values in an import are strings, so
// it stores those directly and makes a decoder only for the others.
func decodeLine(line []byte, fields map[string]any) error {
	if len(line) > maxObject {
		return fault.TooLarge.New("the line is over %d bytes", maxObject)
	}
	if line[0] != '{' || !json.Valid(line) {
		return fault.Invalid.New("the line is not one JSON object")
	}
	textErr := wire.CheckText(line)
	for name, value := range gjson.ParseBytes(line).ForEach {
		to, known := fields[name.Str]
		if !known {
			return unknownField(name.Str, fields)
		}
		if value.Type == gjson.Null || (value.Type == gjson.String && textErr == nil && setString(to, value.Str)) {
			continue
		}
		if err := decodeField(json.RawMessage(value.Raw), to); err != nil {
			return fault.At(err, "%s", name.Str)
		}
	}
	return textErr
}

func setString(to any, text string) bool {
	switch to := to.(type) {
	case *string:
		*to = text
	case *wire.ID:
		*to = wire.ID(text)
	default:
		return false
	}
	return true
}

func unknownField(name string, fields map[string]any) error {
	return fault.Invalid.New("unknown field %.64q: this route takes %s", name, strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
}
