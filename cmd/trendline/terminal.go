package main

import (
	"io"
	"os"

	"golang.org/x/term"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// console is a command's standard streams.
type console struct {
	in       io.Reader
	out, err io.Writer
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// grouped prints numbers with thousands separators.
var grouped = message.NewPrinter(language.English)
