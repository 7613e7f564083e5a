package passmgr

// verify runs the checks that the configuration asks for after a pass on unit.
func (c *Context) verify(unit Unit) error {
	return c.verifyAnalyses(unit)
}
