package fault

import (
	"errors"
	"fmt"
)

// Kind classifies an error. Its text is the stable code that clients see.
type Kind string

// The kinds of error.
const (
	Invalid     Kind = "invalid"
	TooLarge    Kind = "too_large"
	NotFound    Kind = "not_found"
	Forbidden   Kind = "forbidden"
	Conflict    Kind = "conflict"
	Unavailable Kind = "unavailable"
)

func (k Kind) Error() string { return string(k) }

// New returns an error of this kind. The detail is shown to clients, so it
// names the field or line and holds no secret.
func (k Kind) New(format string, args ...any) error {
	return &Error{Kind: k, Detail: fmt.Sprintf(format, args...)}
}

// Wrap is New with a cause, which reaches logs but not clients.
func (k Kind) Wrap(cause error, format string, args ...any) error {
	return &Error{Kind: k, Detail: fmt.Sprintf(format, args...), cause: cause}
}

// Cover wraps err in an error of this kind, with a detail for clients. If err is nil or already has a kind,
// Cover returns it unchanged.
func (k Kind) Cover(err error, detail string) error {
	if _, hasKind := errors.AsType[*Error](err); err == nil || hasKind {
		return err
	}
	return &Error{Kind: k, Detail: detail, cause: err}
}

// Error is an error with a kind.
type Error struct {
	Kind   Kind
	Detail string
	cause  error
}

func (e *Error) Error() string {
	if e.cause == nil {
		return e.Detail
	}
	return e.Detail + ": " + e.cause.Error()
}

// Is reports whether target is this error's kind.
func (e *Error) Is(target error) bool { return target == e.Kind }

func (e *Error) Unwrap() error { return e.cause }

// At puts a place, such as "line 7", before the detail of err.
func At(err error, format string, args ...any) error {
	place := fmt.Sprintf(format, args...)
	var e *Error
	if errors.As(err, &e) {
		return &Error{Kind: e.Kind, Detail: place + ": " + e.Detail, cause: e.cause}
	}
	return fmt.Errorf("%s: %w", place, err)
}
