package main

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// load is a closed loop: each connection sends its next call once it has read
// the last reply.
type load struct {
	url   string
	calls []call
	// header holds more header lines, each ending in CRLF.
	header string
	// mark, if set, is text that a reply must hold to count towards throughput.
	mark []byte
	// required, if set, is text without which a reply fails the run.
	required []byte
	// body, if set, appends the body of the nth call.
	body func(to []byte, n int64) []byte

	// sent lasts from run to run, so that a slow server meets all the calls too.
	sent atomic.Int64
}

// sample is the outcome of one run, or the medians of several.
type sample struct {
	perSecond float64
	p50, p99  time.Duration
	// unmarked is the share of replies that lacked the load's mark.
	unmarked float64
}

// run sends calls for a while, and fails at the first unexpected status.
func (l *load) run(ctx context.Context, length time.Duration) (sample, error) {
	var (
		latencies [connections][]time.Duration
		unmarked  atomic.Int64
	)
	host := strings.TrimPrefix(l.url, "http://")
	heads := collect(l.calls, func(c call) []byte { return c.head(host, l.header) })
	ctx, cancel := context.WithTimeout(ctx, length+requestTimeout)
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)
	began := time.Now()
	for i := range connections {
		group.Go(func() error {
			conn, err := new(net.Dialer).DialContext(ctx, "tcp", host)
			if err != nil {
				return err
			}
			context.AfterFunc(ctx, func() { _ = conn.Close() })
			wire := newWire(conn)
			var body []byte
			for more := true; more; more = time.Since(began) < length {
				n := l.sent.Add(1) - 1
				turn := n % int64(len(l.calls))
				if body = append(body[:0], l.calls[turn].body...); l.body != nil {
					body = l.body(body, n)
				}
				sent := time.Now()
				status, err := wire.roundTrip(heads[turn], body)
				latencies[i] = append(latencies[i], time.Since(sent))
				if err == nil {
					err = l.check(l.calls[turn], status, wire.body.Bytes())
				}
				if err != nil {
					return err
				}
				if !bytes.Contains(wire.body.Bytes(), l.mark) {
					unmarked.Add(1)
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return sample{}, err
	}
	elapsed := time.Since(began)
	all := slices.Concat(latencies[:]...)
	replies, discounted := float64(len(all)), float64(unmarked.Load())
	return sample{
		perSecond: (replies - discounted) / elapsed.Seconds(),
		p50:       median(all),
		p99:       percentile(all, 99),
		unmarked:  discounted / replies,
	}, nil
}

func (l *load) check(c call, status int, reply []byte) error {
	if status == c.want && !bytes.Contains(reply, l.required) {
		return fmt.Errorf("%s %s answered without %s: %.500q", c.method, c.path, l.required, reply)
	}
	return c.checkStatus(status, reply)
}

// trial is one of the things that are compared.
type trial struct {
	name string
	run  func(ctx context.Context, length time.Duration) (sample, error)
}

func (l *lab) warmUp(ctx context.Context, length time.Duration, trials ...trial) error {
	l.progress("warming up")
	for _, t := range trials {
		if _, err := t.run(ctx, length); err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
	}
	return nil
}

// interleave gives each trial one run in every round, so that a drift in the
// machine's speed hits all alike. It returns each trial's medians.
func (l *lab) interleave(ctx context.Context, rounds int, length time.Duration, trials ...trial) ([]sample, error) {
	runs := make([][]sample, len(trials))
	for round := range rounds {
		for turn := range trials {
			i := (round + turn) % len(trials) // a different trial opens each round
			got, err := trials[i].run(ctx, length)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", trials[i].name, err)
			}
			l.progress("run %d of %d, %s: %.0f a second", round+1, rounds, trials[i].name, got.perSecond)
			runs[i] = append(runs[i], got)
		}
	}
	return collect(runs, medians), nil
}

func medians(runs []sample) sample {
	return sample{
		perSecond: median(collect(runs, func(s sample) float64 { return s.perSecond })),
		p50:       median(collect(runs, func(s sample) time.Duration { return s.p50 })),
		p99:       median(collect(runs, func(s sample) time.Duration { return s.p99 })),
		unmarked:  median(collect(runs, func(s sample) float64 { return s.unmarked })),
	}
}
