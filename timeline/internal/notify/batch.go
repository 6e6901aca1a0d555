package notify

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/store"
)

// groupWindow is how long after its first act a notification takes in others.
const groupWindow = 12 * time.Hour

// batch holds the rows that some changes bear on, while they are applied.
type batch struct {
	acts          map[store.ActKey]store.Act
	notifications map[store.NotificationKey]*store.Notification
	// latest holds the notification that was started last for each subject.
	latest map[store.Subject]*store.Notification

	changedActs map[store.ActKey]bool
	// changed holds the notifications to save, each with whether it has a new act.
	changed map[store.NotificationKey]bool
	// shrunk holds the notifications that have lost their newest act.
	shrunk map[store.NotificationKey]bool
}

func keyOf(c changelog.Entry) store.ActKey {
	return store.ActKey{Subject: store.Subject{User: c.Other, Type: c.Act, Tweet: c.Tweet}, ActorHash: int64(changelog.HashUser(c.User))}
}

func grouped(t store.ActType) bool { return t <= store.ActFollow }

// apply stores the acts among changes. The number of statements does not depend on the number of acts.
func apply(ctx context.Context, tx *store.Tx, changes []changelog.Entry) error {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c changelog.Entry) bool {
		return (c.Kind != changelog.Acted && c.Kind != changelog.Undone) || c.Other == ""
	})
	if len(changes) == 0 {
		return nil
	}
	b, err := load(ctx, tx, changes)
	if err != nil {
		return err
	}
	for _, c := range changes {
		if c.Kind == changelog.Acted {
			b.act(c)
		} else {
			b.undo(keyOf(c))
		}
	}
	return b.save(ctx, tx, changes[len(changes)-1])
}

func load(ctx context.Context, tx *store.Tx, changes []changelog.Entry) (*batch, error) {
	b := &batch{acts: map[store.ActKey]store.Act{}, notifications: map[store.NotificationKey]*store.Notification{}, latest: map[store.Subject]*store.Notification{},
		changedActs: map[store.ActKey]bool{}, changed: map[store.NotificationKey]bool{}, shrunk: map[store.NotificationKey]bool{}}
	keys, subjects := make([]store.ActKey, len(changes)), map[store.Subject]bool{}
	for i, c := range changes {
		if keys[i] = keyOf(c); c.Kind == changelog.Acted && grouped(c.Act) {
			subjects[keys[i].Subject] = true
		}
	}
	acts, err := tx.Acts(ctx, keys)
	if err != nil {
		return nil, err
	}
	owners := map[store.NotificationKey]bool{}
	for _, a := range acts {
		b.acts[a.ActKey], owners[a.Owner()] = a, true
	}
	owning, err := tx.NotificationsByKey(ctx, slices.Collect(maps.Keys(owners)))
	if err != nil {
		return nil, err
	}
	latest, err := tx.LatestNotifications(ctx, slices.Collect(maps.Keys(subjects)))
	for _, n := range slices.Concat(owning, latest) {
		b.notifications[n.Key()] = &n
	}
	for _, n := range latest {
		b.latest[n.Subject] = b.notifications[n.Key()]
	}
	return b, err
}

func (b *batch) act(c changelog.Entry) {
	key := keyOf(c)
	a, before := b.acts[key]
	if before && a.Actor != "" {
		return
	}
	n := b.notifications[a.Owner()]
	isNew := n == nil
	if isNew {
		if n = b.latest[key.Subject]; n == nil || !grouped(c.Act) || c.At-n.FirstAt >= groupWindow.Milliseconds() {
			n = &store.Notification{Subject: key.Subject, ID: c.Seq, FirstAt: c.At}
			b.notifications[n.Key()], b.latest[key.Subject] = n, n
		}
		a = store.Act{ActKey: key, Notification: n.ID, Seq: c.Seq, At: c.At}
	}
	if n.Actors++; a.Seq > n.Seq || n.Actors == 1 {
		n.Seq, n.At = a.Seq, a.At
	}
	a.Actor = c.User
	b.put(a, isNew)
}

// put records a changed act. isNew says that its notification has not had it before.
func (b *batch) put(a store.Act, isNew bool) {
	b.acts[a.ActKey], b.changedActs[a.ActKey], b.changed[a.Owner()] = a, true, b.changed[a.Owner()] || isNew
}

func (b *batch) undo(key store.ActKey) {
	a := b.acts[key]
	n := b.notifications[a.Owner()]
	if a.Actor == "" || n == nil {
		return
	}
	if n.Actors--; a.Seq == n.Seq {
		b.shrunk[n.Key()] = true
	}
	a.Actor = ""
	b.put(a, false)
}

// save writes the rows, and logs the notifications that have news, for streams.
func (b *batch) save(ctx context.Context, tx *store.Tx, last changelog.Entry) error {
	acts := make([]store.Act, 0, len(b.changedActs))
	for key := range b.changedActs {
		acts = append(acts, b.acts[key])
	}
	if err := tx.SaveActs(ctx, acts); err != nil {
		return err
	}
	newest, err := tx.NewestActs(ctx, slices.Collect(maps.Keys(b.shrunk)), 1)
	if err != nil {
		return err
	}
	for _, a := range newest {
		n := b.notifications[a.Owner()]
		n.Seq, n.At = a.Seq, a.At
	}
	changed := make([]store.Notification, 0, len(b.changed))
	for key := range b.changed {
		changed = append(changed, *b.notifications[key])
	}
	slices.SortFunc(changed, func(a, b store.Notification) int { return cmp.Compare(a.Seq, b.Seq) })
	var news []changelog.Change
	for _, n := range changed {
		if b.changed[n.Key()] && n.Actors > 0 {
			news = append(news, changelog.Change{Kind: changelog.Notified, User: n.User, Tweet: n.ID})
		}
	}
	if len(news) > 0 {
		tx.Log(store.Append{Changes: len(news), Body: changelog.Encode(news), At: last.At, After: last.Seq})
	}
	return tx.SaveNotifications(ctx, changed)
}
