package rig

import "fmt"

// Want returns the message as an error, unless ok.
func Want(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}
