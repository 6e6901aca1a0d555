package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// writeAtomically replaces a file atomically with what write produces. After an error the file is as it was. A
// folder that cannot be written to is reported before write is called.
func writeAtomically(name string, perm os.FileMode, write func(io.Writer) error) error {
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("--output: %s is not a plain file; redirect standard output instead", name)
	}
	file, err := os.CreateTemp(filepath.Dir(name), "."+filepath.Base(name)+"-*")
	if err != nil {
		return fmt.Errorf("--output: %w", err)
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := write(file); err != nil {
		return err
	}
	if err := errors.Join(file.Chmod(perm), file.Sync()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}
