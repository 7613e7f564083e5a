package loopinfo

// NestsDeeperThan reports whether l holds more than the given number of levels of subloops. A pass that
// reads whole nests stays linear in a function of any depth if it leaves such loops alone.
func (l *Loop) NestsDeeperThan(levels int) bool {
	for inner := range l.nest {
		if int(inner.depth-l.depth) > levels {
			return true
		}
	}
	return false
}
