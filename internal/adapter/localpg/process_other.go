//go:build !linux

package localpg

import "syscall"

// stopWithParent needs Linux. Elsewhere the next start stops the orphan.
func stopWithParent(*syscall.SysProcAttr) {}
