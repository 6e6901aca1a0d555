// Package child runs a server as a child process that ends when this process ends, however that happens.
//
// Beside each server runs a watchdog: a small shell script that waits on a pipe from this process. The kernel
// closes the pipe when this process dies, even by kill -9, and the watchdog then stops the server. Unlike a
// parent-death signal, this works on every Unix, and does not depend on which thread started the server.
package child
