package timeline

// knownTweets holds the stored tweets that a group of posts could repeat or
// point to, and the posts of the group that are already settled.
type knownTweets struct {
	byID                 map[int64]*record
	byExternal, byRowKey map[string]*record
	retweets             map[share]*record // live ones only
}

type share struct {
	original int64
	user     string
}

func (k *knownTweets) add(r *record) {
	k.byID[r.id] = r
	if r.external != "" {
		k.byExternal[r.external] = r
	}
	if r.rowKey != "" {
		k.byRowKey[r.rowKey] = r
	}
	if r.original != 0 && r.live() {
		k.retweets[share{r.original, r.user}] = r
	}
}

func (k *knownTweets) load(t *txn, statements ...statement) error {
	for _, s := range statements {
		found, err := t.records(t.ctx, s)
		if err != nil {
			return err
		}
		for _, r := range found {
			if k.byID[r.id] == nil {
				k.add(r)
			}
		}
	}
	return nil
}

// originalOf returns the tweet that a retweet of ref would point to, or nil.
func (k *knownTweets) originalOf(ref reference) *record {
	r := k.byID[ref.id]
	if ref.external != "" {
		r = k.byExternal[ref.external]
	}
	if r.live() && r.original != 0 {
		return k.byID[r.original]
	}
	return r
}

func (t *txn) loadKnown(posts []*post, receipts map[string]receipt) (*knownTweets, error) {
	k := &knownTweets{map[int64]*record{}, map[string]*record{}, map[string]*record{}, map[share]*record{}}
	var ids []int64
	var externals, rowKeys []string
	for _, r := range receipts {
		ids = append(ids, r.tweet)
	}
	for _, p := range posts {
		if ids = appendSet(ids, p.shares.id); p.id <= t.highestID {
			ids = append(ids, p.id)
		}
		externals = appendSet(externals, p.external, p.shares.external)
		rowKeys = appendSet(rowKeys, p.rowKey)
	}
	err := k.load(t, byID(distinct(ids)), byExternalID(distinct(externals)),
		tweetsWhere(`t.row_key = v.key AND t.row_key <> ''`).over("key", rowKeys))
	if err != nil {
		return nil, err
	}

	var originals []int64
	for _, r := range k.byID {
		originals = appendSet(originals, r.original)
	}
	if err := k.load(t, byID(distinct(originals))); err != nil {
		return nil, err
	}

	var shared []int64
	var sharers []string
	for _, p := range posts {
		if original := k.originalOf(p.shares); original != nil {
			shared, sharers = append(shared, original.id), append(sharers, p.user)
			p.lookedUp = original.id
		}
	}
	return k, k.load(t, retweetsBy(shared, sharers))
}

func retweetsBy(originals []int64, users []string) statement {
	return tweetsWhere(`t.retweet_of = v.id AND t.user_id = v.user_id AND t.retweet_of <> 0 AND t.deleted_at = 0`).
		over("id, user_id", originals, users)
}

// appendSet appends those of values that are not zero.
func appendSet[T comparable](list []T, values ...T) []T {
	var zero T
	for _, v := range values {
		if v != zero {
			list = append(list, v)
		}
	}
	return list
}
