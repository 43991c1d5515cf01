package sandbox

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

const descriptorFolder = "/proc/self/fd"

// descendants lists the processes below root, parents first. Any may be gone by the time it returns.
func descendants(root int) []processUsage {
	var processes []processUsage
	queue := children(root, tasks(root))
	seen := map[int]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		pid := queue[0]
		if seen[pid] {
			continue
		}
		seen[pid] = true
		threads := tasks(pid)
		m := processUsage{pid: pid, threads: len(threads)}
		// Mapped files are left out: the kernel can take those pages back.
		for _, m.task = range threads {
			var alive bool
			if m.memory, alive = m.sum("status", "RssAnon", "RssShmem", "VmSwap", "VmPTE"); alive {
				break
			}
		}
		// Any descriptor might be a pipe. distinctMemory looks closer.
		_, open := m.descriptors()
		m.memory += int64(len(open)) * pipeBytes
		processes = append(processes, m)
		queue = append(queue, children(pid, threads)...)
	}
	return processes
}

func tasks(pid int) []int {
	folder, err := os.Open(fmt.Sprintf("/proc/%d/task", pid))
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(-1)
	return numbers(names)
}

func children(pid int, threads []int) (pids []int) {
	for _, task := range threads {
		list, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%d/children", pid, task))
		pids = append(pids, numbers(strings.Fields(string(list)))...)
	}
	return pids
}

func numbers(words []string) (all []int) {
	for _, word := range words {
		if n, err := strconv.Atoi(word); err == nil {
			all = append(all, n)
		}
	}
	return all
}

// distinctMemory counts a page or a pipe that several processes share only once.
func distinctMemory(processes []processUsage) (total int64) {
	for _, m := range processes {
		if share, ok := m.sum("smaps_rollup", "Pss_Anon", "Pss_Shmem", "SwapPss"); ok {
			tables, _ := m.sum("status", "VmPTE")
			total += share + tables
		} else { // it has ended, or hides its maps
			whole, _ := m.sum("status", "RssAnon", "RssShmem", "VmSwap", "VmPTE")
			total += whole
		}
	}
	return total + pipeMemory(processes)
}

// sum adds up the "Name: 12 kB" lines with these names, in one of the process's files.
func (m processUsage) sum(file string, names ...string) (bytes int64, found bool) {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%d/%s", m.pid, m.task, file))
	for line := range strings.Lines(string(text)) {
		if name, value, _ := strings.Cut(line, ":"); slices.Contains(names, name) {
			kB, _ := strconv.ParseInt(strings.Trim(value, " \tkB\n"), 10, 64)
			bytes, found = bytes+kB<<10, true
		}
	}
	return bytes, found
}

// lowerPriority gives the keeper's future children less CPU than the supervisor, and makes them the out-of-memory killer's first
// choice. No limit depends on it.
func lowerPriority(pid int) {
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, pid, 10)
	_ = os.WriteFile(fmt.Sprintf("/proc/%d/oom_score_adj", pid), []byte("1000"), 0)
}
