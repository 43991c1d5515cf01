package sandbox

import (
	"errors"
	"fmt"
	"net"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// Starting a script takes two steps that no standard program can do. For each, this program is started again as "PROGRAM STAGE
// COMMAND...", does the step, and execs COMMAND.
const (
	stageAdopt  = "--sandbox-stage=adopt"
	stageListen = "--sandbox-stage=listen"
)

// Init returns at once, unless a sandbox started this process: then it never returns.
func Init() {
	if len(os.Args) < 3 {
		return
	}
	var err error
	switch os.Args[1] {
	case stageAdopt:
		err = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	case stageListen:
		syscall.CloseOnExec(selfFD)
		err = sendListener()
	default:
		return
	}
	if err == nil {
		err = syscall.Exec(os.Args[2], os.Args[2:], os.Environ()) //nolint:gosec // with the rights of whoever gave the arguments
	}
	fmt.Fprintln(os.Stderr, os.Args[1], err)
	os.Exit(1)
}

// asSubreaper wraps command so that it adopts every orphan below it.
func asSubreaper(command []string) []string {
	return append([]string{"/proc/self/exe", stageAdopt}, command...)
}

// sendListener listens inside the sandbox's network namespace, and passes the socket to the supervisor. The proxy runs there, out of
// the script's reach.
func sendListener() error {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: proxyPort})
	if err != nil {
		return err
	}
	file, err := listener.File()
	if err != nil {
		return err
	}
	defer file.Close()
	return unix.Sendmsg(controlFD, []byte{0}, unix.UnixRights(int(file.Fd())), nil, 0)
}

func receiveListener(control *net.UnixConn) (net.Listener, error) {
	rights := make([]byte, unix.CmsgSpace(4))
	_, n, _, _, err := control.ReadMsgUnix(make([]byte, 1), rights)
	if err != nil {
		return nil, err
	}
	messages, err := unix.ParseSocketControlMessage(rights[:n])
	if err != nil || len(messages) == 0 {
		return nil, errors.New("no listener came for the proxy")
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fds[0]), "proxy")
	defer file.Close()
	return net.FileListener(file)
}
