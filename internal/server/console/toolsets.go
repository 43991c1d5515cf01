package console

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/etag"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/agentconfig"
	"skillshub/internal/service/toolset"
)

const toolsetsPath = "/toolsets"

// toolsetRoutes work as the operator's pages do, except that anyone may read them.
func (c *console) toolsetRoutes() (routes []route) {
	o := operator{c}
	for _, p := range []operatorPage{
		{toolsetsPath, "", "", "toolsets", o.toolsets, actions{"create": o.createToolset}},
		{toolsetsPath + "/{namespace}/{name}", "", "", "toolset", o.toolset, actions{"save": o.editToolset, "delete": o.deleteToolset}},
	} {
		routes = append(routes, o.routesOf(p, api.ScopePublish)...)
	}
	return routes
}

// toolsetForm holds the fields that creating and editing share.
type toolsetForm struct {
	Description, Skills string
	Search              bool
}

// toolsetFormOf gives what was typed if the form has come back, and otherwise what is saved.
func toolsetFormOf(v *visit, saved api.ToolsetSettings) toolsetForm {
	if v.Method == http.MethodPost && v.PostForm.Has("skills") {
		return toolsetForm{strings.TrimSpace(typedText(v, "description")), typedText(v, "skills"), v.posted("search") != ""}
	}
	return toolsetForm{saved.Description, strings.Join(saved.Skills, "\n"), saved.Search}
}

func (o operator) toolsets(v *visit) (any, error) {
	found, err := o.Toolsets.List(v.Caller, "", v.paging())
	return struct {
		listPage[api.Toolset]
		Form toolsetForm
	}{listPageOf(v, found), toolsetFormOf(v, api.ToolsetSettings{})}, err
}

// toolsetPage is a toolset, with its members sorted into those that it offers and those that it cannot.
type toolsetPage struct {
	api.Toolset
	Offered, LeftOut []api.ToolsetMember
	Clients          []agentconfig.Config
	Owned            bool
	Form             toolsetForm
	// Revision goes back with the form, so that a stale page does not overwrite a later save.
	Revision string
}

func revisionOf(set api.Toolset) string { return set.UpdatedAt.UTC().Format(time.RFC3339Nano) }

func (o operator) toolset(v *visit) (any, error) {
	set, err := o.Toolsets.Get(v.Context(), v.Caller, v.pathID())
	if err != nil {
		return nil, err
	}
	shown := toolsetPage{
		Toolset: set, Owned: v.Caller.Can(api.ScopePublish, set.Namespace),
		Form: toolsetFormOf(v, set.ToolsetSettings), Revision: revisionOf(set),
		Clients: agentconfig.All(agentconfig.Server{Toolset: set.Namespace + "/" + set.Name, URL: set.URL}),
	}
	for _, member := range set.Members {
		if member.Problem == "" {
			shown.Offered = append(shown.Offered, member)
		} else {
			shown.LeftOut = append(shown.LeftOut, member)
		}
	}
	return shown, nil
}

func (o operator) createToolset(v *visit) (actionResult, error) {
	id := skill.ID{Namespace: v.posted("namespace"), Name: v.posted("name")}
	if err := v.Caller.RequireIn(api.ScopePublish, id.Namespace); err != nil {
		return actionResult{}, err
	}
	if _, err := o.Catalog.FindToolset(v.Caller, id); err == nil {
		return actionResult{}, api.Problemf(api.CodeConflict, "there is already a toolset named %s: choose another name, or edit that one", id)
	}
	return o.saveToolset(v, id, etag.Condition{IfNoneMatch: etag.Any})
}

func (o operator) editToolset(v *visit) (actionResult, error) {
	id := v.pathID()
	if err := v.Caller.RequireIn(api.ScopePublish, id.Namespace); err != nil {
		return actionResult{}, err
	}
	set, err := o.Toolsets.Get(v.Context(), v.Caller, id)
	switch {
	case err != nil:
		return actionResult{}, err
	case v.posted("revision") != revisionOf(set):
		return actionResult{}, api.Problemf(api.CodeConflict,
			"%s has changed since you opened it: this page now shows it as it is, and saving again replaces it with your form", id)
	case set.Hidden > 0 && !v.confirmed():
		return v.askToConfirm("Save", fmt.Sprintf("Save %s without its hidden items?", id),
			fmt.Sprintf("You may not see %d of its items, so the form does not hold them, and saving removes them.", set.Hidden))
	}
	return o.saveToolset(v, id, etag.Condition{IfMatch: toolset.ETag(set)})
}

func (o operator) saveToolset(v *visit, id skill.ID, only etag.Condition) (actionResult, error) {
	form := toolsetFormOf(v, api.ToolsetSettings{})
	settings, lineOf := api.ToolsetSettings{Description: form.Description, Search: form.Search}, map[string]int{}
	// Only a line break separates items, because a range may hold spaces and commas.
	for i, line := range strings.Split(form.Skills, "\n") {
		if item := strings.TrimSpace(line); item != "" {
			lineOf[fmt.Sprint("/skills/", len(settings.Skills))] = i + 1
			settings.Skills = append(settings.Skills, item)
		}
	}
	saved, err := o.Toolsets.Put(v.Context(), v.Caller, id, settings, only)
	if problem, _ := splitProblem(err); problem != nil {
		for i, fault := range problem.Errors {
			problem.Errors[i].Pointer, problem.Errors[i].Line = "", lineOf[fault.Pointer]
		}
	}
	name := saved.Namespace + "/" + saved.Name
	return actionResult{message: name + " is saved.", next: toolsetsPath + "/" + name}, err
}

func (o operator) deleteToolset(v *visit) (actionResult, error) {
	id := v.pathID()
	if !v.confirmed() {
		return v.askToConfirm("Delete", fmt.Sprintf("Delete the toolset %s?", id),
			"Its URL stops answering, and the tokens that are confined to it reach nothing until a set has this name again. Its skills stay.")
	}
	set, err := o.Toolsets.Get(v.Context(), v.Caller, id)
	if err != nil {
		return actionResult{}, err
	}
	if err := v.checkRevision(id.String(), revisionOf(set)); err != nil {
		return actionResult{}, err
	}
	err = o.Toolsets.Delete(v.Context(), v.Caller, id, etag.Condition{IfMatch: toolset.ETag(set)})
	return actionResult{message: fmt.Sprintf("%s is deleted.", id), next: toolsetsPath}, err
}
