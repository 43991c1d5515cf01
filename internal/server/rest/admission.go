package rest

import "skillshub/internal/domain/limits"

// admission is what a request holds of the replica's limits. It implements front.Admission.
type admission struct {
	server *Server
	lane   *lane
	// Memory is released when the handler returns, not when the client hangs up: a call to a skill may go on without it.
	releaseBody     []func()
	releaseDecoding func()
}

func (c *call) enter(next *lane) error {
	if next == c.lane {
		return nil
	}
	if err := next.enter(c.caller.ID); err != nil {
		return err
	}
	c.lane.leave(c.caller.ID)
	c.lane = next
	return nil
}

func (c *call) leaveLane() {
	c.lane.leave(c.caller.ID)
	c.lane = nil
}

func (c *call) CountAsCall() error {
	if !c.caller.Authenticated() {
		return nil // it will be refused before it reaches a skill
	}
	return c.enter(&c.server.lanes.calls)
}

func (c *call) CountAgain() error { return c.server.spendRate(c) }

func (c *call) ReserveDecoding(cost int64) (err error) {
	if c.doneDecoding(); cost <= limits.Negligible {
		return nil
	}
	// Anonymous callers have one share between them.
	holder := ""
	if c.caller.Authenticated() {
		holder = c.caller.ID
	}
	c.releaseDecoding, err = c.server.decoding.Hold(c.ctx, holder, cost)
	return err
}

func (c *call) doneDecoding() {
	if c.releaseDecoding != nil {
		c.releaseDecoding()
		c.releaseDecoding = nil
	}
}

func (c *call) reserveBody(size int64) error {
	budget := c.server.anonymousBodies
	if c.caller.Authenticated() {
		budget = c.server.bodies
	}
	release, err := budget.Hold(c.ctx, c.caller.ID, size)
	if err == nil {
		c.releaseBody = append(c.releaseBody, release)
	}
	return err
}

func (c *call) releaseMemory() {
	c.doneDecoding()
	for _, release := range c.releaseBody {
		release()
	}
}
