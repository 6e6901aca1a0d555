// Package program tests the built program as its users meet it: how it starts
// and stops, and whether its limits hold under a memory cap. With the release
// tag, it also runs the commands of the README and of the guides, and tries
// each way of installing the program.
package program
