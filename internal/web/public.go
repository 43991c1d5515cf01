package web

// publicRoutes are the pages for those who find, try and publish skills.
func (c *console) publicRoutes() []route { return nil }
