package timeline

import (
	"cmp"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/check"
)

// As returns the service as one user sees it. It costs nothing, and shares everything with s.
//
// Its reads leave out what that viewer may not see, and give the viewer's own state on each
// tweet and user. Edit, SetProfile and the changes to groups are made by the viewer, and are
// refused if the viewer may not make them. With "", as from Open, the service sees everything
// and may do anything.
//
// A home, a stream, bookmarks, notifications, ForYou and Suggestions are always read as their owner,
// whoever the viewer is. Reading another user's lists, followed hashtags, mutes, blocks or requests gives
// ErrForbidden. A method that takes the acting user's id, such as Follow or Like, trusts it.
func (s *Service) As(viewerID string) *Service {
	v := &Service{instance: s.instance, viewer: viewerID}
	if viewerID != "" {
		v.viewerErr = check.UserIn("viewer", viewerID)
	}
	return v
}

// asViewer calls read with the viewer's id, or returns an error if that id is not valid.
func asViewer[T any](s *Service, read func(viewer string) (T, error)) (T, error) {
	if s.viewerErr != nil {
		var zero T
		return zero, s.viewerErr
	}
	return read(s.viewer)
}

// asOwner calls read, which reads a user's private data. It refuses any viewer other than that user.
func asOwner[T any](s *Service, user string, read func() (T, error)) (T, error) {
	err := cmp.Or(s.viewerErr, check.User(user))
	if err == nil && s.viewer != "" && s.viewer != user {
		err = fault.Forbidden.New("viewer: only %q reads that user's lists and followed hashtags", user)
	}
	if err != nil {
		var zero T
		return zero, err
	}
	return read()
}
