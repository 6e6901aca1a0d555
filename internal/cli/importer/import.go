package importer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/trendline/trendline/internal/cli/client"
)

// job is one call of Run.
type job struct {
	Options
	schema     schema
	shift      time.Duration // added to every time
	sender     *sender
	threads    threads
	categories categories
	// noGroups says that the server has none, so that a column "group" is taken to mean something else.
	noGroups bool
	noted    map[string]bool
}

// Run imports the files. Bad rows are counted in the summary, and are not an
// error. After an error, the summary tells what had been done.
func Run(ctx context.Context, server *client.Client, opts Options) (_ Summary, err error) {
	j := &job{Options: opts, sender: newSender(server, opts), noted: map[string]bool{}}
	j.threads = threads{waiting: map[string][]line{}, sender: j.sender}
	defer j.threads.states.close()
	if err := opts.check(); err != nil {
		return Summary{}, err
	}
	if err := j.askServer(ctx, server); err != nil {
		return Summary{}, err
	}
	if j.schema, err = newSchema(opts, j.categories.scopeFields); err != nil {
		return Summary{}, err
	}
	var inputs []*input
	for _, name := range opts.Files {
		in, err := newInput(name, opts)
		if err != nil {
			return Summary{}, err
		}
		inputs = append(inputs, in)
	}
	for _, in := range inputs {
		if err := j.prescan(ctx, in); err != nil {
			return Summary{}, fmt.Errorf("%s: %w", in.name, err)
		}
		j.sender.total += in.rows
	}
	if slices.ContainsFunc(inputs, func(in *input) bool { return in.pipe }) {
		j.sender.total = -1
	}
	if !opts.AsOf.IsZero() {
		j.shift = opts.Now().Sub(opts.AsOf).Truncate(time.Millisecond)
	}
	return j.sender.run(ctx, func(ctx context.Context) error { return j.sendAll(ctx, inputs) })
}

// sendAll sends the rows that stand alone, and then the tweets that have parents.
func (j *job) sendAll(ctx context.Context, inputs []*input) error {
	for _, children := range []bool{false, true} {
		for _, in := range inputs {
			if children && !in.children {
				continue
			}
			if err := j.send(ctx, in, children); err != nil {
				return fmt.Errorf("%s: %w", in.name, err)
			}
		}
	}
	return j.threads.finish()
}

// note shows a message about an input, unless the same text has been shown before.
func (j *job) note(in *input, text string) {
	if !j.noted[text] && text != "" {
		j.noted[text] = true
		j.sender.note(in.name + ": " + text)
	}
}
