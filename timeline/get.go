package timeline

import (
	"context"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/timeline/internal/changelog"
)

// Get returns the tweet that ref names: an id, or "ext:" and an external id.
func (s *Service) Get(ctx context.Context, ref string) (Tweet, error) {
	tweets, err := s.get(ctx, "id", []string{ref})
	if err != nil {
		return Tweet{}, err
	}
	if len(tweets) == 0 {
		return Tweet{}, noTweet(ref)
	}
	return tweets[0], nil
}

// GetMany returns up to 200 tweets in the order asked, without the missing.
func (s *Service) GetMany(ctx context.Context, refs []string) ([]Tweet, error) {
	if len(refs) > maxLimit {
		return nil, fault.Invalid.New("ids has %d entries; the limit is %d", len(refs), maxLimit)
	}
	return s.get(ctx, "ids", refs)
}

func (s *Service) get(ctx context.Context, field string, refs []string) ([]Tweet, error) {
	parsed := make([]reference, len(refs))
	var externals []string
	for i, ref := range refs {
		var err error
		if parsed[i], err = parseReference(field, ref); err != nil {
			return nil, err
		}
		externals = appendSet(externals, parsed[i].external)
	}
	named, err := s.read.records(ctx, byExternalID(externals))
	if err != nil {
		return nil, err
	}
	idOf := map[string]int64{}
	for _, r := range named {
		idOf[r.external] = r.id
	}
	var ids []int64
	for _, ref := range parsed {
		ids = appendSet(ids, ref.id, idOf[ref.external])
	}
	if _, err := s.feed.refresh(ctx); err != nil {
		return nil, err
	}
	items, err := s.items(ctx, ids)
	return publicTweets(items), err
}

func publicTweets(items []item) []Tweet {
	tweets := make([]Tweet, len(items))
	for i, it := range items {
		tweets[i] = it.public()
	}
	return tweets
}

// items returns the live tweets among ids, in order, with their originals.
func (s *Service) items(ctx context.Context, ids []int64) ([]item, error) {
	entries, err := s.entries(ctx, ids)
	if err != nil {
		return nil, err
	}
	var shared []int64
	for _, e := range entries {
		if e != nil && e.original != 0 {
			shared = append(shared, e.original)
		}
	}
	originals, err := s.entries(ctx, shared)
	if err != nil {
		return nil, err
	}
	items := make([]item, 0, len(entries))
	for _, e := range entries {
		it := item{entry: e}
		if e != nil && e.original != 0 {
			if it.of, originals = originals[0], originals[1:]; it.of == nil || it.of.deleted {
				continue
			}
		}
		if e != nil && !e.deleted {
			items = append(items, it)
		}
	}
	return items, nil
}

// entries returns the entry for each id, or nil, from the mirror or else from SQL.
func (s *Service) entries(ctx context.Context, ids []int64) ([]*entry, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	entries, missing, at := s.mirror.findTweets(ids)
	if len(missing) == 0 {
		return entries, nil
	}
	records, err := s.read.records(ctx, byID(distinct(missing)))
	if err != nil {
		return nil, err
	}
	loaded := make(map[int64]*entry, len(records))
	for _, r := range records {
		loaded[r.id] = newEntry(r)
	}
	for i, id := range ids {
		if entries[i] == nil {
			entries[i] = loaded[id]
		}
	}
	s.mirror.keepTweets(at, loaded)
	return entries, nil
}

func (m *mirror) findTweets(ids []int64) (entries []*entry, missing []int64, at changelog.Head) {
	entries = make([]*entry, len(ids))
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, id := range ids {
		if entries[i], _ = m.tweets.Get(id); entries[i] == nil {
			missing = append(missing, id)
		}
	}
	return entries, missing, m.head
}

func (m *mirror) keepTweets(at changelog.Head, loaded map[int64]*entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.follows(at.Epoch, at.Seq) {
		return
	}
	for _, c := range m.tail.After(at.Seq) {
		delete(loaded, c.Tweet)
	}
	for id, e := range loaded {
		if !e.deleted { // Its id could come back, by an erasure and then an import.
			m.tweets.Put(id, e)
		}
	}
}
