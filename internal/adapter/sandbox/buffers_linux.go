package sandbox

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// The buffers of pipes and sockets are the kernel's memory, and show in no process. Only TCP says how full
// they are, so the others count as full. The system call filter keeps a confined script from enlarging them.

// pipeBytes is a pipe's capacity.
var pipeBytes = int64(16 * os.Getpagesize())

// socketBytes is twice a socket's buffer, since one that is not quite full still takes a whole message.
var socketBytes = sync.OnceValue(func() int64 {
	size := int64(208 << 10)
	for _, name := range []string{"wmem_default", "rmem_default"} {
		text, _ := os.ReadFile("/proc/sys/net/core/" + name)
		set, _ := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
		size = max(size, set)
	}
	return 2 * size
})

// socketMemory bounds what the sockets in a process's network namespace hold, even those that are closed or in transit.
func socketMemory(pid int) int64 {
	read := func(name string) string {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/net/%s", pid, name))
		return string(text)
	}
	var sockets int64
	summary := read("sockstat")
	_, _ = fmt.Sscanf(summary, "sockets: used %d", &sockets) // the process may have ended
	total := sockets * socketBytes()
	// Listing connections walks a table that the whole machine shares, so it is done only if there are some.
	if !strings.Contains(summary, "TCP: inuse 0 ") {
		total += queuedBytes(read("tcp"))
	}
	if !strings.Contains(read("sockstat6"), "TCP6: inuse 0\n") {
		total += queuedBytes(read("tcp6"))
	}
	return total
}

// queuedBytes adds up the column "tx_queue:rx_queue". TCP's buffers grow by themselves, to megabytes.
func queuedBytes(table string) (total int64) {
	const column = 4
	for line := range strings.Lines(table) {
		var sending, received int64
		if fields := strings.Fields(line); len(fields) > column {
			_, _ = fmt.Sscanf(fields[column], "%x:%x", &sending, &received) // the heading has no numbers
		}
		total += sending + received
	}
	return total
}

// descriptors lists a process's open files, by their names in a folder.
func (m processUsage) descriptors() (folder string, names []string) {
	folder = fmt.Sprintf("/proc/%d/task/%d/fd/", m.pid, m.task)
	if open, err := os.Open(folder); err == nil {
		defer open.Close()
		names, _ = open.Readdirnames(-1)
	}
	return folder, names
}

// pipeMemory counts each pipe once, however many processes have it open.
func pipeMemory(processes []processUsage) int64 {
	pipes := map[string]bool{}
	for _, m := range processes {
		folder, names := m.descriptors()
		for _, name := range names {
			if info, err := os.Stat(folder + name); err == nil && info.Mode()&os.ModeNamedPipe != 0 {
				file := info.Sys().(*syscall.Stat_t)
				pipes[fmt.Sprint(file.Dev, " ", file.Ino)] = true
			}
		}
	}
	return int64(len(pipes)) * pipeBytes
}
