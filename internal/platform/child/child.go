package child

import (
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"syscall"
)

// watchdog takes the server's pid, the signal that stops it, and a folder to
// remove. A line on standard input means that the server has already ended.
const watchdog = `read -r _ && exit
kill -s "$2" "$1"; kill -s CONT "$1"
[ -z "$3" ] || { sleep 1; rm -rf "$3"; }`

// Process is a running server.
type Process struct {
	cmd  *exec.Cmd
	done chan struct{}
}

// Start starts cmd. If this process dies first, the server gets the named
// signal (such as "KILL") and the scratch folder, unless empty, is removed.
func Start(cmd *exec.Cmd, signal, scratch string) (*Process, error) {
	// A group of its own keeps Ctrl-C from stopping the server before we drain.
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid = true
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	dog := exec.Command("/bin/sh", "-c", watchdog, "watchdog", strconv.Itoa(cmd.Process.Pid), signal, scratch)
	dog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := dog.StdinPipe()
	if err == nil {
		err = dog.Start()
	}
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return nil, fmt.Errorf("start watchdog: %w", err)
	}
	p := &Process{cmd: cmd, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		_ = cmd.Wait()
		_, _ = io.WriteString(pipe, "\n")
		_ = dog.Wait()
	}()
	return p, nil
}

// Pid returns the server's process id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Signal sends sig to the server, unless it has ended.
func (p *Process) Signal(sig syscall.Signal) { _ = p.cmd.Process.Signal(sig) }

// Done is closed once the server has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Stop sends sig, waits for the server to end, and returns its exit code.
func (p *Process) Stop(sig syscall.Signal) int {
	p.Signal(sig)
	<-p.done
	return p.cmd.ProcessState.ExitCode()
}
