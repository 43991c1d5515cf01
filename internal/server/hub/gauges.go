package hub

import (
	"github.com/prometheus/client_golang/prometheus"

	"skillshub/api"
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/service/catalog"
)

// exportGauges adds the series that are read from memory at each scrape.
func exportGauges(set *metrics.Set, snapshot *catalog.Catalog, store *postgres.Store) {
	for _, state := range []api.State{api.StateActive, api.StateDeprecated, api.StateZombie, api.StateRetired} {
		set.Gauge("skills", "Public skills, by state.", prometheus.Labels{"state": string(state)},
			func() float64 { return float64(snapshot.CountPublic(state)) })
	}
	set.Gauge("snapshot_lag_seconds", "Time since the snapshot was last known to be complete.", nil,
		func() float64 { return snapshot.Lag().Seconds() })
	set.Gauge("embeddings_pending", "Skills whose vectors this replica does not have yet.", nil,
		func() float64 { return float64(snapshot.Backlog().Len()) })

	const connections = "Database connections in the pool, by state."
	set.Gauge("db_pool_connections", connections, prometheus.Labels{"state": "in_use"},
		func() float64 { return float64(store.PoolStats().InUse) })
	set.Gauge("db_pool_connections", connections, prometheus.Labels{"state": "idle"},
		func() float64 { return float64(store.PoolStats().Idle) })
	set.Gauge("db_pool_max_connections", "The size of the pool.", nil, func() float64 { return float64(store.PoolStats().Max) })
	set.Total("db_pool_waits_total", "Times that a query had to wait for a connection.",
		func() float64 { return float64(store.PoolStats().Waits) })
	set.Total("db_pool_wait_seconds_total", "Time spent waiting for a connection.",
		func() float64 { return store.PoolStats().Waited.Seconds() })
}
