package front

import (
	"skillshub/internal/service/approval"
	"skillshub/internal/service/auth"
	"skillshub/internal/service/browse"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/discovery"
	"skillshub/internal/service/downloads"
	"skillshub/internal/service/gateway"
	"skillshub/internal/service/hook"
	"skillshub/internal/service/learning"
	"skillshub/internal/service/lifecycle"
	"skillshub/internal/service/plugin"
	"skillshub/internal/service/registry"
	"skillshub/internal/service/schedule"
	"skillshub/internal/service/secrets"
	"skillshub/internal/service/source"
	"skillshub/internal/service/task"
	"skillshub/internal/service/toolset"
	"skillshub/internal/service/usage"
	"skillshub/internal/service/vectors"
)

// Services is what every protocol is served from, so that they all apply the same rules.
type Services struct {
	Auth      *auth.Service
	Catalog   *catalog.Catalog
	Browse    *browse.Service
	Discovery *discovery.Service
	Learning  *learning.Service
	Registry  *registry.Service
	Lifecycle *lifecycle.Service
	Gateway   *gateway.Service
	Tasks     *task.Service
	Approvals *approval.Service
	Usage     *usage.Service
	Hooks     *hook.Service
	Schedules *schedule.Service
	Plugins   *plugin.Service
	Sources   *source.Service
	Toolsets  *toolset.Service
	Downloads *downloads.Service
	Vault     *secrets.Vault
	Vectors   *vectors.Pruner
}
