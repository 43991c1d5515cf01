package console

import "cmp"

// taskPage shows the state of a task or an approval. forms.js polls it.
func (c *console) taskPage(v *visit) (view, error) {
	reply, err := c.Tasks.Get(v.Context(), v.Caller, v.param("id"))
	reply.TaskID = cmp.Or(reply.TaskID, v.param("id"))
	return view{template: "task", Title: "Task", Data: &reply}, err
}

func (c *console) tasksPage(v *visit) (view, error) {
	found, err := c.Tasks.List(v.Context(), v.Caller, v.paging())
	return view{template: "tasks", Title: "My tasks", Data: listPageOf(v, found)}, err
}
