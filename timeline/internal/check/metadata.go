package check

import (
	"bytes"
	"encoding/json"

	"github.com/trendline/trendline/internal/platform/fault"
)

const (
	maxMetadataBytes = 4 << 10
	maxMetadataDepth = 64
)

// Metadata accepts a JSON object, and returns its stored form: compact, or "" if it is empty.
func Metadata(raw json.RawMessage) (string, error) {
	if len(raw) == 0 {
		return "", nil
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, raw)
	text := compact.String()
	switch {
	case err == nil && (text == "null" || text == "{}"):
		return "", nil
	case err != nil || text[0] != '{':
		return "", fault.Invalid.New("metadata must be a JSON object")
	}
	if err := Text("metadata", text, maxMetadataBytes); err != nil {
		return "", err
	}
	// Many parsers refuse deep nesting, and one such tweet would spoil whole pages.
	if depth(text) > maxMetadataDepth {
		return "", fault.Invalid.New("metadata is nested more than %d deep", maxMetadataDepth)
	}
	return text, nil
}

// depth returns how deeply valid JSON is nested.
func depth(text string) (deepest int) {
	level, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '{' || c == '['):
			level++
			deepest = max(deepest, level)
		case !quoted && (c == '}' || c == ']'):
			level--
		}
	}
	return deepest
}
