package vectors

import (
	"context"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/search/embedding"
)

// inUseFor is how long a model counts as in use after a replica last reported its queue. River
// reports each queue at start and every ten minutes, in earlier releases of the hub too.
const inUseFor = time.Hour

// Pruner deletes the vectors of old models.
type Pruner struct {
	Store *postgres.Store
	// Embedder is this replica's, or nil.
	Embedder embedding.Embedder
	Now      func() time.Time
}

// Prune lists the stored models and, unless it is a dry run, deletes the vectors of those that are not in use.
func (p *Pruner) Prune(ctx context.Context, caller access.Caller, dryRun bool) (report api.VectorPrune, err error) {
	if err := caller.RequireHubAdmin(); err != nil {
		return report, err
	}
	report.DryRun = dryRun
	if report.Models, err = p.Store.StoredModels(ctx); err != nil {
		return report, err
	}
	for i := range report.Models {
		model := &report.Models[i]
		if model.InUse, err = p.inUse(ctx, model.Model); err == nil && !model.InUse && !dryRun {
			err = p.delete(ctx, caller, model)
		}
		if err != nil {
			return report, err
		}
	}
	return report, nil
}

// delete works in batches, and stops if a replica starts on the model meanwhile.
func (p *Pruner) delete(ctx context.Context, caller access.Caller, model *api.ModelVectors) (err error) {
	for more := true; more && !model.InUse; {
		if more, err = p.Store.DeleteSomeVectors(ctx, model.Model); err != nil {
			return err
		}
		if model.InUse, err = p.inUse(ctx, model.Model); err != nil {
			return err
		}
	}
	return p.Store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		return tx.Audit(ctx, caller, p.Now(), postgres.Act{Action: "vectors_prune", Detail: map[string]any{"model": model.Model}})
	})
}

func (p *Pruner) inUse(ctx context.Context, model string) (bool, error) {
	if p.Embedder != nil && p.Embedder.ID() == model {
		return true, nil
	}
	return p.Store.QueueServedWithin(ctx, queueOf(model), inUseFor)
}
