package sandbox

// A limiter sets aside a share of the machine for one run.
type limiter func(Limits) (share, error)

// A share is the CPU, and perhaps the memory, to which the kernel holds a run.
type share interface {
	// admit puts a process in the share, with all that it starts from then on.
	admit(pid int) error
	// outOfMemory reports whether the kernel has killed a process at the share's limit.
	outOfMemory() bool
	// release is called after the run's processes are killed.
	release()
}

// wholeMachine is the share that limits nothing.
type wholeMachine struct{}

func (wholeMachine) admit(int) error   { return nil }
func (wholeMachine) outOfMemory() bool { return false }
func (wholeMachine) release()          {}
