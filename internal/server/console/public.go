package console

import (
	"net/http"

	"skillshub/api"
)

// publicRoutes are the pages for those who find, try and publish skills.
func (c *console) publicRoutes() []route {
	const (
		get, post = http.MethodGet, http.MethodPost

		skill = "/skills/{namespace}/{name}"
	)
	return []route{
		{get, "/", "", c.searchPage},
		{get, skill, "", c.overviewPage},
		{get, skill + "/versions", "", c.versionsPage},
		{get, skill + "/versions/{version}", "", c.overviewPage},
		{get, skill + "/versions/{version}/files/*", "", c.filePage},
		{get, skill + "/compare", "", c.comparePage},
		{get, skill + "/try", "", c.tryPage},
		{post, skill + "/try", api.ScopeInvoke, c.tryPage},
		{post, skill + "/forget", api.ScopePublish, c.forgetLearned},
		{get, "/tasks", api.ScopeRead, c.tasksPage},
		{get, "/tasks/{id}", api.ScopeInvoke, c.taskPage},
		{get, "/publish", "", publishPage},
		{post, "/publish", api.ScopePublish, c.publishFromForm},
		{get, "/reference", "", referencePage},
	}
}
