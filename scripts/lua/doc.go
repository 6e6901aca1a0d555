// Package lua embeds Trendline's Redis scripts.
//
// Each script is one file that opens with its contract, so that any Redis
// client can call it. docs/lua.md describes them as a command set.
package lua
