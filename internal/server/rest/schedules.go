package rest

import (
	"net/http"

	"skillshub/api"
	"skillshub/internal/domain/page"
)

func (s *Server) putSchedule(c *call) (any, error) {
	var dryRun bool
	var spec api.Schedule
	if err := c.decode(&spec, param{"dry_run", &dryRun}); err != nil {
		return nil, err
	}
	return s.Schedules.Put(c.ctx, c.caller, c.pathParam("name"), spec, dryRun)
}

func (s *Server) getSchedule(c *call) (any, error) {
	return s.Schedules.Get(c.ctx, c.caller, c.pathParam("name"))
}

func (s *Server) deleteSchedule(c *call) (any, error) {
	return nil, s.Schedules.Delete(c.ctx, c.caller, c.pathParam("name"))
}

func (s *Server) listSchedules(c *call, request page.Request) (any, error) {
	return s.Schedules.List(c.ctx, c.caller, request)
}

func (s *Server) pauseSchedule(c *call) (any, error) {
	return s.Schedules.SetPaused(c.ctx, c.caller, c.pathParam("name"), c.Method == http.MethodPut)
}

func (s *Server) listRuns(c *call, request page.Request) (any, error) {
	return s.Schedules.Runs(c.ctx, c.caller, c.pathParam("name"), request)
}

func (s *Server) runNow(c *call) (any, error) {
	c.status = http.StatusAccepted
	return s.Schedules.RunNow(c.ctx, c.caller, c.pathParam("name"))
}
