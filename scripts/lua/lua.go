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
