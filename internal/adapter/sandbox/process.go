package sandbox

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// keeper is the shell program that is every script's parent. On descriptor 3 it reports that it is ready, waits for the signal to
// start, and reports the exit code. Then it waits to be killed, so that what the script left behind can still be measured. The trap
// lets it survive a script's "kill 0".
//
// The script's variables are packed into SANDBOX_EXPORTS. On a command line any user could read
// them, and as real variables they would affect the programs that run before the keeper (LD_PRELOAD, for one).
const keeper = `trap : HUP INT TERM; echo >&3; read -r _ <&3 || exit
(eval "unset SANDBOX_EXPORTS OLDPWD; $SANDBOX_EXPORTS"; exec "$@") 3>&-
echo $? >&3; read -r _ <&3; kill -9 0`

const controlFD = 3

// underKeeper returns the command line that runs command as a child of the keeper.
func underKeeper(command []string) []string {
	return append([]string{"/bin/sh", "-c", keeper, "sandbox"}, command...)
}

func packEnvironment(env []string) string {
	var exports strings.Builder
	exports.WriteString("SANDBOX_EXPORTS=export")
	for _, entry := range env {
		exports.WriteString(" '" + strings.ReplaceAll(entry, "'", `'\''`) + "'")
	}
	return exports.String()
}

// A process is the started command, which runs the keeper, and the pipes to it.
type process struct {
	cmd            *exec.Cmd
	control        *net.UnixConn
	stdin          *os.File
	stdout, stderr capture
	outputExceeded chan struct{}
	copying        sync.WaitGroup
}

// A capture keeps the start of what comes through a pipe.
type capture struct {
	pipe *os.File
	kept bytes.Buffer
}

// start starts cmd. Unless owner is -1, that user is made the owner of the pipes, because only the owner can reopen them as
// /dev/stdout and the like.
func start(cmd *exec.Cmd, job Job, owner int) (_ *process, err error) {
	p := &process{cmd: cmd, outputExceeded: make(chan struct{}, 2)}
	var theirs [4]*os.File
	defer func() {
		for _, file := range theirs {
			file.Close()
		}
		if err != nil {
			p.close()
		}
	}()
	if theirs[0], p.stdin, err = os.Pipe(); err != nil {
		return nil, err
	}
	if p.stdout.pipe, theirs[1], err = os.Pipe(); err != nil {
		return nil, err
	}
	if p.stderr.pipe, theirs[2], err = os.Pipe(); err != nil {
		return nil, err
	}
	if p.control, theirs[controlFD], err = socketPair(); err != nil {
		return nil, err
	}
	if owner != -1 {
		for _, pipe := range theirs[:controlFD] {
			if err := pipe.Chown(owner, owner); err != nil {
				return nil, err
			}
		}
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirs[0], theirs[1], theirs[2]
	cmd.ExtraFiles = append(theirs[controlFD:], cmd.ExtraFiles...)
	if err := cmd.Start(); err != nil {
		return nil, err
	}

	p.copying.Go(func() {
		_, _ = p.stdin.Write(job.Stdin) // a script need not read its input
		p.stdin.Close()
	})
	for _, c := range []*capture{&p.stdout, &p.stderr} {
		p.copying.Go(func() {
			_, _ = io.CopyN(&c.kept, c.pipe, job.Limits.OutputBytes) // it ends early when the script does
			if n, _ := c.pipe.Read(make([]byte, 1)); n > 0 {
				p.outputExceeded <- struct{}{}
			}
		})
	}
	return p, nil
}

func socketPair() (*net.UnixConn, *os.File, error) {
	// The lock keeps the pair out of a child that another run starts just now.
	syscall.ForkLock.RLock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(pair[0])
		syscall.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "control"), os.NewFile(uintptr(pair[1]), "control")
	defer ours.Close()
	conn, err := net.FileConn(ours)
	if err != nil {
		return nil, theirs, err
	}
	return conn.(*net.UnixConn), theirs, nil
}

// awaitKeeper returns when the keeper is ready to start the script.
func (p *process) awaitKeeper() error {
	if _, err := p.control.Read(make([]byte, 1)); err != nil {
		return fmt.Errorf("waiting for it to start: %w", err)
	}
	return nil
}

// runScript tells the keeper to start the script, and waits for its exit code.
func (p *process) runScript() int {
	_, _ = p.control.Write([]byte("\n")) // if this fails, so does the read
	line, _ := bufio.NewReader(p.control).ReadSlice('\n')
	code, err := strconv.Atoi(string(bytes.TrimSpace(line)))
	if err != nil {
		return 128 + int(syscall.SIGKILL) // the script killed its keeper
	}
	return code
}

// wait collects the killed command and the rest of its output.
func (p *process) wait() {
	_ = p.cmd.Wait() // it was killed; the keeper has reported the exit code
	p.stdin.Close()
	// A script can hand its pipes to a process outside its tree, which may never close them.
	forceClose := time.AfterFunc(time.Second, p.close)
	p.copying.Wait()
	forceClose.Stop()
	p.close()
}

func (p *process) close() {
	p.stdin.Close()
	p.stdout.pipe.Close()
	p.stderr.pipe.Close()
	if p.control != nil {
		p.control.Close()
	}
}
