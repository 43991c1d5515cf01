package hook

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"skillshub/api"
)

const (
	// failureInterval limits how often a replica stores one hook's failure, since it may fail on every call.
	failureInterval = time.Second
	failureTimeout  = time.Second
)

// keepFailure stores why a hook failed, for its admins to see. err may be nil.
func (s *Service) keepFailure(ctx context.Context, hookID string, err error) {
	if err == nil || errors.Is(ctx.Err(), context.Canceled) {
		return
	}
	if last, known := s.failedAt.Get(hookID); known && time.Since(last) < failureInterval {
		return
	}
	s.failedAt.Add(hookID, time.Now())
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), failureTimeout)
	defer cancel()
	message := strings.ReplaceAll(strings.ToValidUTF8(fmt.Sprintf("%.500v", err), ""), "\x00", "")
	if err := s.Store.SetHookFailure(ctx, hookID, api.HookFailure{At: s.Now(), Message: message}); err != nil {
		s.Logger.WarnContext(ctx, "a hook's failure was not stored", "error", err)
	}
}

// addFailures fills in each hook's LastFailure.
func (s *Service) addFailures(ctx context.Context, hooks []api.Hook) error {
	names := make([]string, len(hooks))
	for i, hook := range hooks {
		names[i] = hook.Name
	}
	failures, err := s.Store.HookFailures(ctx, names)
	for i := range hooks {
		hooks[i].LastFailure = failures[hooks[i].Name]
	}
	return err
}
