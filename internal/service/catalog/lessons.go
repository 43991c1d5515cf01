package catalog

import (
	"maps"
	"slices"
	"sync"

	"skillshub/internal/search"
)

// unstudied holds the keys of the skills whose stored uses may differ from their lessons in the index.
type unstudied struct {
	mu   sync.Mutex
	keys map[string]struct{}
	// taken counts those that are being studied.
	taken int
}

func (u *unstudied) add(keys ...string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.keys == nil {
		u.keys = map[string]struct{}{}
	}
	for _, key := range keys {
		u.keys[key] = struct{}{}
	}
}

// take returns every key. They count as unstudied until done is called.
func (u *unstudied) take() (keys []string, done func()) {
	u.mu.Lock()
	defer u.mu.Unlock()
	keys, u.keys = slices.Collect(maps.Keys(u.keys)), nil
	u.taken += len(keys)
	return keys, func() {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.taken -= len(keys)
	}
}

// Unstudied counts the skills whose lessons may be out of date.
func (f *Follower) Unstudied() int {
	u := &f.snapshot.Load().unstudied
	u.mu.Lock()
	defer u.mu.Unlock()
	return len(u.keys) + u.taken
}

// StudyAgain makes the next Study read these skills.
func (f *Follower) StudyAgain(keys []string) { f.snapshot.Load().unstudied.add(keys...) }

// Study brings the index's lessons up to date, a few skills at a time. read returns the lessons of each entry, by key.
// Only one Study may run at a time.
func (f *Follower) Study(batch int, read func([]*Entry) (map[string]*search.Lessons, error)) error {
	s := f.snapshot.Load()
	keys, done := s.unstudied.take()
	defer done()
	for from := 0; from < len(keys) && s == f.snapshot.Load(); from += batch {
		var entries []*Entry
		for _, key := range keys[from:min(from+batch, len(keys))] {
			if entry := s.entry(key); entry != nil {
				entries = append(entries, entry)
			}
		}
		lessons, err := read(entries)
		if err != nil {
			s.unstudied.add(keys[from:]...)
			return err
		}
		for _, entry := range entries {
			s.index.SetLessons(entry.key, lessons[entry.key])
		}
	}
	return nil
}
