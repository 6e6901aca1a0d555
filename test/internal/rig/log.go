package rig

import (
	"bytes"
	"encoding/json"
	"strings"
	"sync"
)

const tailLines = 25

// logBuffer is an instance's log.
type logBuffer struct {
	mu   sync.Mutex
	text []byte
}

type entry struct{ Msg, URL string }

func (j *logBuffer) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.text = append(j.text, p...)
	return len(p), nil
}

// find returns the first entry whose message holds text, or the zero entry.
func (j *logBuffer) find(text string) entry {
	j.mu.Lock()
	defer j.mu.Unlock()
	for line := range bytes.Lines(j.text) {
		var e entry
		if bytes.Contains(line, []byte(text)) && json.Unmarshal(line, &e) == nil && strings.Contains(e.Msg, text) {
			return e
		}
	}
	return entry{}
}

// tail returns the last lines, or a crash from its start.
func (j *logBuffer) tail() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, crash := range []string{"\npanic: ", "\nfatal error: "} {
		if _, trace, found := bytes.Cut(j.text, []byte(crash)); found {
			return crash + string(trace[:min(len(trace), 4<<10)])
		}
	}
	lines := strings.SplitAfter(string(j.text), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "")
}
