package bridge

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"
)

// stopGrace is how long a server has to exit after its stdin closes, and again after SIGTERM.
const stopGrace = time.Second

var (
	errEnded       = errors.New(`the session has ended: begin a new one with "initialize"`)
	errExited      = errors.New("the server exited during the call, and may have acted on it: the bridge's log has its output")
	errDuplicateID = errors.New("a request with this id is still in flight")
)

// process is one running server.
type process struct {
	logf  func(format string, args ...any)
	input chan message
	// pending holds a channel for each request in flight, under its message's key.
	pending sync.Map
	// done is closed when no more answers can come, and exited when the process is gone.
	done, exited chan struct{}
}

// startProcess runs a server until it exits or ctx ends.
func startProcess(ctx context.Context, options Options) (*process, error) {
	p := &process{logf: options.Logf, input: make(chan message), done: make(chan struct{}), exited: make(chan struct{})}
	stdout, output := io.Pipe()
	cmd := exec.CommandContext(ctx, options.Command[0], options.Command[1:]...) //nolint:gosec // Running the user's server is the job.
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = options.Env, options.Dir, output, logWriter(options.Logf)
	// npx and uvx run the server as their child, so signals go to the whole group.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	signalGroup := func(signal syscall.Signal) { _ = syscall.Kill(-cmd.Process.Pid, signal) } // the group may be gone
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	// MCP's order: close stdin, then SIGTERM, then the SIGKILL that WaitDelay sends.
	cmd.WaitDelay = 2 * stopGrace
	cmd.Cancel = func() error {
		go func() {
			select {
			case <-p.exited:
			case <-time.After(stopGrace):
				signalGroup(syscall.SIGTERM)
			}
		}()
		return stdin.Close()
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go p.write(stdin)
	go p.read(stdout)
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // ProcessState says how it ended
		signalGroup(syscall.SIGKILL)
		_ = output.Close()
		if ctx.Err() == nil {
			p.logf("the server exited (%s): the next session starts it again", cmd.ProcessState)
		}
	}()
	return p, nil
}

// call sends a request once, and waits for its answer.
func (p *process) call(ctx context.Context, request message) (message, error) {
	answered := make(chan message, 1)
	if _, taken := p.pending.LoadOrStore(request.key(), answered); taken {
		return message{}, errDuplicateID
	}
	defer p.pending.CompareAndDelete(request.key(), answered)
	if err := p.send(ctx, request); err != nil {
		return message{}, err
	}
	select {
	case answer := <-answered:
		return answer, nil
	case <-ctx.Done():
		return message{}, ctx.Err()
	case <-p.done:
		if len(answered) > 0 { // it answered, and then exited
			return <-answered, nil
		}
		return message{}, errExited
	}
}

// send fails only if no byte of m was written. The writing is left to another goroutine, so that
// a client that hangs up cannot leave half a line.
func (p *process) send(ctx context.Context, m message) error {
	select {
	case p.input <- m:
		return nil
	case <-p.done:
		return errEnded
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *process) write(stdin io.Writer) {
	for {
		select {
		case m := <-p.input:
			if _, err := io.WriteString(stdin, m.line+"\n"); err != nil {
				return
			}
		case <-p.done:
			return
		}
	}
}

func (p *process) read(stdout io.ReadCloser) {
	defer close(p.done)
	defer stdout.Close()
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, maxMessageBytes)
	for lines.Scan() {
		switch m, valid := parseMessage(lines.Bytes()); {
		case len(bytes.TrimSpace(lines.Bytes())) == 0:
		case !valid:
			p.logf("ignored a line of the server's stdout: %.200s", lines.Bytes())
		case m.isRequest():
			// Waiting here could deadlock with a server that writes before it reads.
			go func() { _ = p.send(context.Background(), answerForClient(m)) }()
		case m.method == "":
			if answered, waiting := p.pending.LoadAndDelete(m.key()); waiting {
				answered.(chan message) <- m
			}
		}
	}
	if lines.Err() != nil {
		p.logf("stopping the server, which wrote a message of over 32 MiB")
	}
}

// logWriter logs what a server writes to stderr, line by line.
type logWriter func(format string, args ...any)

func (logf logWriter) Write(chunk []byte) (int, error) {
	for line := range strings.Lines(string(chunk)) {
		logf("server: %s", strings.TrimRight(line, "\r\n"))
	}
	return len(chunk), nil
}
