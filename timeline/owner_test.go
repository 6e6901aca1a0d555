package timeline

import "testing"

func TestOnlyTheOwnerReadsPrivatePagesAsAViewer(t *testing.T) {
	eachStore(t, Options{}, func(w *world) {
		read := func(s *Service) []error {
			_, bookmarks := s.Bookmarks(w.ctx, "ann", Query{})
			_, notifications := s.Notifications(w.ctx, "ann", Query{})
			_, forYou := s.ForYou(w.ctx, "ann", Query{})
			_, suggestions := s.Suggestions(w.ctx, "ann", 0)
			return []error{bookmarks, notifications, forYou, suggestions}
		}
		for _, err := range read(w.As("bob")) {
			w.refused(err, ErrForbidden)
		}
		for _, err := range append(read(w.As("ann")), read(w.As(""))...) {
			w.must(err)
		}
	})
}
