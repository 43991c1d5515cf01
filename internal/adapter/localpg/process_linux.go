package localpg

import "syscall"

// stopWithParent has the kernel ask for a fast shutdown when the hub dies.
func stopWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGINT }
