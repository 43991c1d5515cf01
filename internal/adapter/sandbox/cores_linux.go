package sandbox

import (
	"cmp"
	"math/rand/v2"
	"os"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

func newLimiter(cgroupFolders []string) (limiter, error) {
	if len(cgroupFolders) > 0 {
		return openCgroups(cgroupFolders)
	}
	return (&cores{runs: map[int]int{}}).take, nil
}

// cores pins each run to the cores that have the fewest. RLIMIT_CPU would not do: each new process starts at zero.
type cores struct {
	mu   sync.Mutex
	runs map[int]int
}

func (c *cores) take(limits Limits) (share, error) {
	// Read each time, since a container's cores can change.
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return nil, os.NewSyscallError("sched_getaffinity", err)
	}
	var numbers []int
	for number, count := 0, allowed.Count(); len(numbers) < count; number++ {
		if allowed.IsSet(number) {
			numbers = append(numbers, number)
		}
	}
	// Ties are broken at random, so that several runners on one machine do not all pick the first core.
	rand.Shuffle(len(numbers), func(i, j int) { numbers[i], numbers[j] = numbers[j], numbers[i] })

	c.mu.Lock()
	defer c.mu.Unlock()
	slices.SortStableFunc(numbers, func(a, b int) int { return cmp.Compare(c.runs[a], c.runs[b]) })
	numbers = numbers[:min(limits.CPUs, len(numbers))]
	for _, number := range numbers {
		c.runs[number]++
	}
	return pinned{from: c, numbers: numbers}, nil
}

type pinned struct {
	wholeMachine
	from    *cores
	numbers []int
}

func (p pinned) admit(pid int) error {
	var set unix.CPUSet
	for _, number := range p.numbers {
		set.Set(number)
	}
	return os.NewSyscallError("sched_setaffinity", unix.SchedSetaffinity(pid, &set))
}

func (p pinned) release() {
	p.from.mu.Lock()
	defer p.from.mu.Unlock()
	for _, number := range p.numbers {
		p.from.runs[number]--
	}
}
