package source

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/background"
	"skillshub/internal/service/catalog"
	"skillshub/internal/transport"
)

const (
	listTimeout = time.Minute
	leaseWait   = 2 * time.Minute
	leasePoll   = 100 * time.Millisecond
	// batchSize keeps a transaction well within its timeout, and bounds the manifests in memory.
	batchSize   = 50
	keptChanges = 1000
)

// run is one sync or removal of a source.
type run struct {
	*Service
	caller access.Caller
	id     skill.ID
	dryRun bool
	lease  postgres.SourceLease

	// stored is nil for a new source. saves is true if settings are to replace the stored ones,
	// and repins if they change Pinned.
	stored        *api.Source
	settings      api.SourceSettings
	saves, repins bool
	// cursor is what the last whole sync returned, or "" if there was none with these settings.
	cursor string
	// skills holds the source's skills by their tools' names, or as loadPackages keys them.
	skills map[string]*catalog.Entry

	result api.Sync
}

// exclusively calls work with the source's lease, which a dry run does not need.
func (s *Service) exclusively(ctx context.Context, caller access.Caller, id skill.ID, dryRun bool, work func(*run) error) (_ api.Sync, err error) {
	if !s.requested.Acquire(caller.ID) {
		return api.Sync{}, api.Problemf(api.CodeRateLimited, "this token has %d syncs under way: retry when one has ended", syncsForOneToken)
	}
	defer s.requested.Release(caller.ID)
	r := &run{Service: s, caller: caller, id: id, dryRun: dryRun, skills: map[string]*catalog.Entry{}}
	if !dryRun {
		release, err := r.takeLease(ctx)
		if err != nil {
			return api.Sync{}, err
		}
		defer release()
	}
	if err := s.Catalog.Sync(ctx); err != nil {
		return api.Sync{}, err
	}
	if r.stored, err = s.Store.Source(ctx, id); err != nil {
		return api.Sync{}, err
	}
	if r.stored != nil {
		r.id = skill.ID{Namespace: r.stored.Namespace, Name: r.stored.Name}
	} else if namespace := s.Catalog.Namespace(id.Namespace); namespace != nil {
		r.id.Namespace = namespace.Name
	}
	err = work(r)
	return r.result, err
}

func (r *run) takeLease(ctx context.Context) (release func(), err error) {
	r.lease = postgres.SourceLease{Source: r.id, Holder: rand.Text(), Length: background.Lease}
	waiting, cancel := context.WithTimeout(ctx, leaseWait)
	defer cancel()
	for {
		taken, err := r.Store.TakeSourceLease(ctx, r.lease)
		if err != nil {
			return nil, err
		}
		if taken {
			break
		}
		if !background.Sleep(waiting, leasePoll) {
			return nil, api.Problemf(api.CodeConflict, "another sync of %s is still under way: try again when it has ended", r.id)
		}
	}
	ctx = context.WithoutCancel(ctx)
	stop := background.KeepLease(ctx, r.Logger, func(ctx context.Context) error {
		_, err := r.Store.RenewSourceLease(ctx, r.lease)
		return err
	})
	return func() {
		stop()
		background.Report(ctx, r.Logger, r.Store.EndSourceLease(ctx, r.lease))
	}, nil
}

// write runs a transaction, unless this is a dry run, or another sync has taken this one for dead.
func (r *run) write(ctx context.Context, work func(context.Context, *postgres.Tx) error) error {
	if r.dryRun {
		return nil
	}
	return r.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := work(ctx, tx); err != nil {
			return err
		}
		held, err := tx.RenewSourceLease(ctx, r.lease)
		if err == nil && !held {
			return api.Problemf(api.CodeConflict, "another sync of %s took over from this one: sync again", r.id)
		}
		return err
	})
}

// sync reads the source, brings its skills up to date, and records the outcome.
func (r *run) sync(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx) // frees what the reading holds
	defer cancel()
	began := time.Now()
	offered, err := r.read(ctx)
	if err == nil && r.saves {
		err = r.write(ctx, r.save)
	}
	if err != nil && r.saves {
		// The settings were not saved, so the stored source's last outcome still stands.
		r.count(began, err)
		return err
	}
	if err == nil {
		err = r.advance(ctx, offered)
	}
	r.count(began, err)
	if ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}
	return cmp.Or(err, r.record(ctx, offered.incomplete, err))
}

func (r *run) read(ctx context.Context) (offered reading, err error) {
	typ, known := sourceTypes[r.settings.Type]
	if !known {
		return offered, transport.SourceFailed(api.ReasonNotProtocol, "this replica cannot read sources of the type %q", r.settings.Type)
	}
	if r.stored != nil && sameSettings(r.stored.SourceSettings, r.settings) {
		if r.cursor, err = r.Store.SourceCursor(ctx, r.id); err != nil {
			return offered, err
		}
	}
	offered, err = typ.read(r, ctx)
	if failure, ok := errors.AsType[*outbound.Failure](err); ok {
		err = transport.SourceFailed(failure.Reason, "%s", failure.Message)
	}
	return offered, err
}

// sameSettings compares settings as they are stored, where an empty list is no list.
func sameSettings(a, b api.SourceSettings) bool {
	first, errA := json.Marshal(a)
	second, errB := json.Marshal(b)
	return errA == nil && errB == nil && bytes.Equal(first, second)
}

// advance applies a reading. No cursor is stored meanwhile, so a sync that is cut short is made again in full.
func (r *run) advance(ctx context.Context, offered reading) error {
	setCursor := func(cursor string) error {
		return r.write(ctx, func(ctx context.Context, tx *postgres.Tx) error { return tx.SetSourceCursor(ctx, r.id, cursor) })
	}
	if r.cursor != "" {
		if err := setCursor(""); err != nil {
			return err
		}
	}
	r.result.Changes = []api.SourceChange{}
	cursor, err := offered.apply(ctx)
	if err != nil || cursor == "" {
		return err
	}
	return setCursor(cursor)
}

func (r *run) save(ctx context.Context, tx *postgres.Tx) (err error) {
	if r.id.Namespace, err = r.Registry.PrepareImport(ctx, tx, r.caller, r.id.Namespace); err != nil {
		return err
	}
	if err := tx.SaveSource(ctx, r.id, r.settings); err != nil {
		return err
	}
	// If this sync is cut short, its outcome says so, and a followed source is soon synced again.
	begun := api.SyncOutcome{At: r.Now().UTC(), Reason: "unfinished", Message: "the sync is under way, or was cut short"}
	if err := tx.RecordSync(ctx, r.id, begun, nextSync(r.Now(), min(*r.settings.Interval, api.Duration(retryAfter)))); err != nil {
		return err
	}
	return r.audit(ctx, tx, "source_save", map[string]any{"type": r.settings.Type, "review": r.settings.Review, "pinned": pinned(r.settings)})
}

func (r *run) audit(ctx context.Context, tx *postgres.Tx, action string, detail map[string]any) error {
	detail["source"] = r.id.String()
	return tx.Audit(ctx, r.caller, r.Now(), postgres.Act{Action: action, Subject: skill.ID{Namespace: r.id.Namespace}, Detail: detail})
}

// record stores the outcome, and completes the result.
func (r *run) record(ctx context.Context, incomplete string, failure error) error {
	outcome := api.SyncOutcome{At: r.Now().UTC(), OK: failure == nil, Message: incomplete, Counts: map[string]int{}}
	if problem, ok := errors.AsType[*api.Problem](failure); ok {
		outcome.Reason, outcome.Message = cmp.Or(problem.Reason, string(problem.Code)), problem.Detail
	} else if failure != nil {
		outcome.Reason, outcome.Message = string(api.CodeInternal), "the hub failed: see its log"
	}
	for _, change := range r.result.Changes {
		outcome.Counts[change.Action]++
	}
	source := api.Source{Namespace: r.id.Namespace, Name: r.id.Name, SourceSettings: r.settings, LastSync: new(outcome)}
	source.Document, source.NextSyncAt = "", nextSync(r.Now(), *r.settings.Interval)
	source.Skills = r.countSkills(r.id.Namespace)[r.id.Key()]
	r.result.Source = source

	outcome.Changes = slices.DeleteFunc(slices.Clone(r.result.Changes), func(c api.SourceChange) bool { return c.Action == api.SyncUnchanged })
	outcome.Changes = outcome.Changes[:min(len(outcome.Changes), keptChanges)]
	return r.write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := tx.RecordSync(ctx, r.id, outcome, source.NextSyncAt); err != nil {
			return err
		}
		// A followed source would otherwise fill the audit log with syncs that did nothing.
		sameAsLast := r.stored != nil && r.stored.LastSync != nil && r.stored.LastSync.OK == outcome.OK
		if r.caller.ID == follower.ID && sameAsLast {
			return nil
		}
		return r.audit(ctx, tx, "source_sync", map[string]any{"ok": outcome.OK, "reason": outcome.Reason, "counts": outcome.Counts})
	})
}

func (r *run) count(began time.Time, err error) {
	if r.dryRun {
		return
	}
	r.Metrics.Syncs.WithLabelValues(r.settings.Type, metrics.Outcome(err)).Inc()
	r.Metrics.SyncDuration.Observe(time.Since(began).Seconds())
	for _, change := range r.result.Changes {
		r.Metrics.SyncChanges.WithLabelValues(change.Action).Inc()
	}
}

// remove deletes the source last, so that a removal which is cut short can be repeated.
func (r *run) remove(ctx context.Context) error {
	r.repins = pinned(r.stored.SourceSettings)
	r.settings.Type = r.stored.Type
	typ, known := sourceTypes[r.settings.Type]
	if !known {
		return api.Problemf(api.CodeConflict, "this replica does not know sources of the type %q: retry once it is upgraded", r.settings.Type)
	}
	if err := typ.remove(r, ctx, "its source, "+r.id.String()+", was removed"); err != nil {
		return err
	}
	return r.write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := tx.DeleteSource(ctx, r.id); err != nil {
			return err
		}
		return r.audit(ctx, tx, "source_delete", map[string]any{})
	})
}
