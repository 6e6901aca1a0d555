// Package lua embeds Trendline's Redis scripts.
//
// Each script is one file that opens with its contract, so that any Redis
// client can call it. docs/lua.md describes them as a command set.
package lua

import "embed"

//go:embed *.lua
var files embed.FS

// Source returns the text of the script in name.lua. It panics if there is none.
func Source(name string) string {
	text, err := files.ReadFile(name + ".lua")
	if err != nil {
		panic(err)
	}
	return string(text)
}
