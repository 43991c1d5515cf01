package catalog

import (
	"context"
	"maps"
	"time"
)

// SignedOut reports whether a console session has been ended.
func (c *Catalog) SignedOut(id string) bool {
	s := c.snapshot.Load()
	s.mu.RLock()
	defer s.mu.RUnlock()
	_, ended := s.signedOut[id]
	return ended
}

func (f *Follower) readEndedSessions(ctx context.Context, s *snapshot, ids []string) error {
	ended, err := f.store.Feed.EndedSessions(ctx, ids)
	if err != nil {
		return err
	}
	now := f.now()
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.Copy(s.signedOut, ended)
	maps.DeleteFunc(s.signedOut, func(_ string, expires time.Time) bool { return expires.Before(now) })
	return nil
}
