package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

const (
	// readyTimeout leaves room to download a model or to build a large index.
	readyTimeout = 10 * time.Minute
	readyPoll    = 5 * time.Millisecond
	stopTimeout  = 30 * time.Second
	logTailBytes = 2000
)

// server is a program under measurement, in a process of its own. It takes
// --listen and answers /readyz.
type server struct {
	*client

	name    string
	command []string
	env     []string
	logPath string

	process *os.Process
	exited  chan struct{}
}

// launch starts a server on a free loopback port and waits until it is ready.
func (l *lab) launch(ctx context.Context, name string, env []string, command ...string) (*server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := listener.Addr().String()
	if err := listener.Close(); err != nil {
		return nil, err
	}
	s := &server{
		client:  newClient("http://" + address),
		name:    name,
		command: append(command, "--listen", address),
		env:     env,
		logPath: filepath.Join(l.dir, fmt.Sprintf("%d.log", len(l.servers))),
	}
	l.servers = append(l.servers, s)
	return s, s.start(ctx)
}

func (s *server) start(ctx context.Context) error {
	log, err := os.Create(s.logPath)
	if err != nil {
		return err
	}
	defer log.Close()

	// The process outlives ctx, so that the lab can stop servers gently and in order.
	cmd := exec.CommandContext(context.WithoutCancel(ctx), s.command[0], s.command[1:]...) //nolint:gosec // Running the given binary is the job.
	cmd.Env, cmd.Stdout, cmd.Stderr = s.env, log, log
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start %s: %w", s.name, err)
	}
	exited := make(chan struct{})
	s.process, s.exited = cmd.Process, exited
	go func() {
		_ = cmd.Wait() // the log says more than the exit status
		close(exited)
	}()
	if err := s.awaitReady(ctx); err != nil {
		return fmt.Errorf("%s did not become ready: %w; its log ends:\n%s", s.name, err, s.logTail())
	}
	return nil
}

func (s *server) awaitReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	for {
		if _, err := s.fetch(ctx, call{method: http.MethodGet, path: "/readyz", want: http.StatusOK}); err == nil {
			return nil
		}
		select {
		case <-time.After(readyPoll):
		case <-s.exited:
			return errors.New("it exited")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *server) logTail() string {
	log, err := os.ReadFile(s.logPath)
	if err != nil {
		return err.Error()
	}
	return string(log[max(0, len(log)-logTailBytes):])
}

// stop returns once the process is gone. It may be called again.
func (s *server) stop() {
	if s.process == nil {
		return
	}
	s.http.CloseIdleConnections()
	_ = s.process.Signal(syscall.SIGTERM) // fails only if it has already exited
	select {
	case <-s.exited:
	case <-time.After(stopTimeout):
		_ = s.process.Kill()
		<-s.exited
	}
}

// restart stops and starts the server several times, and returns the median time
// from starting the process to its being ready.
func (s *server) restart(ctx context.Context, times int) (time.Duration, error) {
	took := make([]time.Duration, times)
	for i := range took {
		s.stop()
		began := time.Now()
		if err := s.start(ctx); err != nil {
			return 0, err
		}
		took[i] = time.Since(began)
	}
	return median(took), nil
}

// resident returns the process's resident memory in megabytes.
func (s *server) resident() (float64, error) {
	return megabytes(fmt.Sprintf("/proc/%d/status", s.process.Pid), "VmRSS")
}

// peakResident returns the most that resident has been.
func (s *server) peakResident() (float64, error) {
	return megabytes(fmt.Sprintf("/proc/%d/status", s.process.Pid), "VmHWM")
}
