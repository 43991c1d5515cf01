package sandbox

import (
	"encoding/binary"
	"fmt"
	"runtime"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// absentCalls fail with ENOSYS, as on a kernel that lacks them, so that libraries fall back to something else.
var absentCalls = []uint32{
	// Its flags are where a filter cannot read them. The C library falls back to clone.
	unix.SYS_CLONE3,
	// These hold memory that shows in no process.
	unix.SYS_MEMFD_CREATE, unix.SYS_SHMGET, unix.SYS_MSGGET, unix.SYS_SEMGET, unix.SYS_MQ_OPEN, unix.SYS_VMSPLICE,
	// Keyrings belong to no namespace.
	unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY,
	// No script needs these, and many kernel exploits do.
	unix.SYS_BPF, unix.SYS_IO_URING_SETUP, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD, unix.SYS_PTRACE,
}

// syscallFilter is the seccomp program of a confined run. Unlike bubblewrap's --disable-userns, it
// also forbids user namespaces when bubblewrap did not make the one that it runs in.
func syscallFilter() ([]byte, error) {
	native, ok := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	if !ok {
		return nil, fmt.Errorf("there is no system call filter for %s: use an amd64 or arm64 machine", runtime.GOARCH)
	}
	var (
		// The fields of struct seccomp_data.
		call      = bpf.LoadAbsolute{Off: 0, Size: 4}
		arch      = bpf.LoadAbsolute{Off: 4, Size: 4}
		firstArg  = bpf.LoadAbsolute{Off: 16, Size: 4}
		secondArg = bpf.LoadAbsolute{Off: 24, Size: 4}
		thirdArg  = bpf.LoadAbsolute{Off: 32, Size: 4}

		allow  = bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}
		absent = bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)}
		denied = bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)}
		// ignored does nothing, and reports success.
		ignored = bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO}
	)
	// when guards the next n instructions.
	when := func(test bpf.JumpTest, value uint32, n uint8) bpf.Instruction {
		return bpf.JumpIf{Cond: test, Val: value, SkipFalse: n}
	}
	const x32Calls = 0x40000000
	program := []bpf.Instruction{
		// The 32-bit interfaces have the same calls under other numbers.
		arch, when(bpf.JumpNotEqual, native, 1), absent,
		call, when(bpf.JumpGreaterOrEqual, x32Calls, 1), absent,
	}
	for _, number := range absentCalls {
		program = append(program, when(bpf.JumpEqual, number, 1), absent)
	}
	for _, number := range []uint32{unix.SYS_CLONE, unix.SYS_UNSHARE} {
		program = append(program, when(bpf.JumpEqual, number, 4),
			firstArg, when(bpf.JumpBitsSet, unix.CLONE_NEWUSER, 1), denied, allow)
	}
	// A script keeps its cores, and the size of its buffers. The kernel caps both silently too, so programs expect that.
	program = append(program,
		when(bpf.JumpEqual, unix.SYS_SCHED_SETAFFINITY, 1), ignored,
		when(bpf.JumpEqual, unix.SYS_FCNTL, 4), secondArg, when(bpf.JumpEqual, unix.F_SETPIPE_SZ, 1), denied, allow,
		when(bpf.JumpEqual, unix.SYS_SETSOCKOPT, 9), secondArg, when(bpf.JumpNotEqual, unix.SOL_SOCKET, 1), allow,
		thirdArg, when(bpf.JumpEqual, unix.SO_SNDBUF, 1), ignored, when(bpf.JumpEqual, unix.SO_RCVBUF, 1), ignored, allow)
	// A network namespace does not isolate every socket family: vsock reaches a VM's host.
	program = append(program, when(bpf.JumpEqual, unix.SYS_SOCKET, 10), firstArg)
	for _, family := range []uint32{unix.AF_UNIX, unix.AF_INET, unix.AF_INET6, unix.AF_NETLINK} {
		program = append(program, when(bpf.JumpEqual, family, 1), allow)
	}
	raw, err := bpf.Assemble(append(program, denied, allow))
	if err != nil {
		return nil, err
	}
	return binary.Append(nil, binary.NativeEndian, raw)
}
