// Package child runs a server that ends when this process ends, however it ends.
//
// Beside each server runs a small shell that waits on a pipe from this process.
// The kernel closes the pipe when the process dies, by kill -9 too, and the
// shell then stops the server. Unlike a parent-death signal, this works on
// every Unix and does not depend on which thread started the server.
package child
