package console

import (
	"fmt"
	"net/url"
)

// searchesPath is only for admins of the whole hub, since it shows other callers' words.
const searchesPath = "/operate/searches"

func (o operator) searches(v *visit) (any, error) {
	found, err := o.Learning.Unmet(v.Context(), v.Caller, v.paging())
	return listPageOf(v, found), err
}

func (o operator) eraseSearches(v *visit) (actionResult, error) {
	if err := v.Caller.RequireHubAdmin(); err != nil {
		return actionResult{}, err
	}
	if !v.confirmed() {
		return v.askToConfirm("Erase", "Erase the log of searches?", "It cannot be brought back. What skills have learned stays.")
	}
	return resultf("The log of searches is erased."), o.Learning.EraseSearches(v.Context(), v.Caller, nil)
}

func (c *console) forgetLearned(v *visit) (view, error) {
	id := v.pathID()
	if err := c.Learning.Forget(v.Context(), v.Caller, id); err != nil {
		return view{}, err
	}
	v.setCookie(flashCookie, url.QueryEscape(fmt.Sprintf("What %s had learned from use is erased.", id)), flashLifetime)
	return redirect("/skills/" + id.String()), nil
}
