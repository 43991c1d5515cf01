package hookrule

import "skillshub/api"

// cacheAction reuses the results of an idempotent skill. The hook service holds them.
var cacheAction = action{
	events: beforeEvents,
	fields: []string{"ttl", "stale_if_error"},
	compile: func(c *checker, settings api.Action) step {
		c.require(settings.TTL+settings.StaleIfError > 0, "ttl", `a ttl, such as "ttl": "5m", or stale_if_error`)
		return step{caches: true, failsOpen: true}
	},
}
