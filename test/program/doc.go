// Package program tests the built program as its users meet it: starting and
// stopping it, its limits under a memory cap, and, with the release tag, the
// README's commands and each way of installing it.
package program
