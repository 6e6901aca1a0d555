package main

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (*completionCmd) Help() string {
	return `Examples:

	source <(trendline completion bash)
	source <(trendline completion zsh)
	trendline completion fish | source`
}

const bashCompletion = `_trendline() {
  local words=%q
  [ "$COMP_CWORD" -gt 1 ] && case "${COMP_WORDS[1]}" in
%s  esac
  COMPREPLY=($(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _trendline trendline
`

func (c *completionCmd) Run(parsed *kong.Context, con *console) error {
	commands := "--help --version"
	var cases, fish strings.Builder
	for _, command := range parsed.Model.Children {
		words := strings.Join(wordsOf(command), " ")
		commands += " " + command.Name
		fmt.Fprintf(&cases, "    %s) words=%q ;;\n", command.Name, words)
		fmt.Fprintf(&fish, "complete -c trendline -f -n __fish_use_subcommand -a %s -d %q\n", command.Name, command.Help)
		fmt.Fprintf(&fish, "complete -c trendline -n '__fish_seen_subcommand_from %s' -a %q\n", command.Name, words)
	}
	script := fmt.Sprintf(bashCompletion, commands, cases.String())
	switch c.Shell {
	case "zsh":
		script = "autoload -Uz compinit bashcompinit\n(( $+functions[compdef] )) || compinit\nbashcompinit\n" + script
	case "fish":
		script = fish.String()
	}
	_, err := fmt.Fprint(con.out, script)
	return err
}

// wordsOf lists a command's flags and the fixed choices of its arguments.
func wordsOf(command *kong.Node) []string {
	words := []string{"--help"}
	for _, arg := range command.Positional {
		if arg.Enum != "" {
			words = append(words, arg.EnumSlice()...)
		}
	}
	for _, flag := range command.Flags {
		words = append(words, "--"+flag.Name)
	}
	return words
}
