package web

// operatorRoutes are the pages under /operate.
func (c *console) operatorRoutes() []route { return nil }
