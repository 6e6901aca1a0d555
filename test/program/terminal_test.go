//go:build release

package program

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/trendline/trendline/internal/platform/child"
	"github.com/trendline/trendline/internal/server/servertest"
	"github.com/trendline/trendline/internal/testserver"
)

// step is one command of a page, with the lines that the page says it prints.
type step struct {
	command string
	shown   []string
}

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// stepsOf returns the commands in a page's sh blocks. A line that starts with a space or } continues
// the command above it. Each "# → text", after a command or below it, is a line of its result.
func stepsOf(t *testing.T, page string) (steps []step) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testserver.Root(), page))
	must(t, err)
	for _, block := range shellBlock.FindAllStringSubmatch(string(text), -1) {
		for line := range strings.Lines(block[1]) {
			command, result, hasResult := strings.Cut(strings.TrimSpace(line), "# → ")
			switch {
			case line[0] == ' ' || line[0] == '}':
				steps[len(steps)-1].command += "\n" + command
			case command != "":
				steps = append(steps, step{command: command})
			}
			if hasResult {
				last := &steps[len(steps)-1]
				last.shown = append(last.shown, result)
			}
		}
	}
	return steps
}

// terminal runs a page's commands as a reader's shell does: each sees the variables and
// functions of those before it.
type terminal struct {
	t   *testing.T
	dir string
	env []string
	// addresses puts the test's own ports in place of those that the page names.
	addresses *strings.Replacer
	// matches reports whether a command's output is what the page shows.
	matches func(output, shown string) bool
	// state holds the Bash declarations that restore the variables and functions.
	state   string
	checked int
}

// writeCommand matches the commands of the pages that change something on the server.
var writeCommand = regexp.MustCompile(` (POST|PUT|PATCH|DELETE|-d) `)

// run runs a step. A command that ends in & runs until the test ends. A read is repeated until it prints
// the result that the page shows, but a write must print it the first time.
func (term *terminal) run(s step) {
	term.t.Helper()
	command := term.addresses.Replace(s.command)
	if job, inBackground := strings.CutSuffix(command, " &"); inBackground {
		term.start(job)
		return
	}
	if len(s.shown) == 0 {
		stateFile := filepath.Join(term.t.TempDir(), "state")
		out := succeed(term.t, term.dir, term.env, append(term.bash(command+saveState), "bash", stateFile)...)
		// curl succeeds even when the server answers with an error, and only errors have this field.
		if strings.Contains(out, `"request_id"`) {
			term.t.Fatalf("%s was refused: %s", command, out)
		}
		state, err := os.ReadFile(stateFile)
		must(term.t, err)
		term.state = string(state)
		return
	}
	shown := strings.Join(s.shown, "\n")
	check := func() error {
		out, err := output(term.dir, term.env, term.bash(command)...)
		if err != nil {
			return fmt.Errorf("%s: %w\n%s", command, err, out)
		}
		if !term.matches(strings.TrimSpace(out), shown) {
			return fmt.Errorf("%s printed\n%s\nbut the page shows\n%s", command, out, shown)
		}
		return nil
	}
	if writeCommand.MatchString(command) {
		must(term.t, check())
	} else {
		testserver.Eventually(term.t, check)
	}
	term.checked++
}

func (term *terminal) start(command string) {
	term.t.Helper()
	args := term.bash("exec " + command)
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = term.dir, servertest.Environ(term.env...)
	process, err := child.Start(cmd, "TERM", "")
	must(term.t, err)
	term.t.Cleanup(func() { process.Stop(syscall.SIGTERM) })
}

// saveState follows a command. If that has succeeded, it writes the shell's state to the file named by $1.
const saveState = `
[ $? = 0 ] && { export -p; declare -f; } > "$1"`

// bash returns the arguments that run a script in the terminal's state. The option allexport
// exports every variable that the script sets, so that saveState finds them all.
func (term *terminal) bash(script string) []string {
	return []string{"bash", "-c", term.state + "\nset -o allexport -o pipefail\n" + script}
}
