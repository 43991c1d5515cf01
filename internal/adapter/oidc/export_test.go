package oidc

import "time"

// StopClock returns the function that moves the directory's clock on.
func (d *Directory) StopClock() (advance func(time.Duration)) {
	now := time.Now()
	d.now = func() time.Time { return now }
	return func(by time.Duration) { now = now.Add(by) }
}
