// Package lua embeds Trendline's Redis scripts.
//
// Each script is one file that opens with its contract, so that any Redis client can call it. The
// contract gives the script's keys, its arguments, its reply, its cost, and what happens if the same
// call is run again. docs/lua.md describes the scripts as a command set.
//
// The topk scripts count and rank items, and topk_add.lua explains their terms. The timeline scripts
// keep the cache of home timelines, and timeline_page.lua explains theirs.
package lua
