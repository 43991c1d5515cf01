package registry

import (
	"context"
	"time"

	"skillshub/internal/domain/limits"
	"skillshub/internal/format/bundle"
)

const (
	// testedBytes has room for three of the largest packages, or a few hundred small ones.
	testedBytes = 256 << 20
	// packageOverhead stands for the manifest, the findings and the request.
	packageOverhead = 1 << 20
)

// NewUnpacking limits how many packages are unpacked at once. An archive's size says
// nothing about its unpacked size, so the limit is a count.
func NewUnpacking() *limits.Budget { return limits.NewBudget("packages to check", 2, 30*time.Second) }

// Intake limits the memory of the packages that are being published. Unpacking and scanning are quick, so few
// packages do them at once. A smoke test takes as long as its publisher likes, so it holds only its package's size.
type Intake struct{ unpacking, testing *limits.Budget }

// NewIntake returns an Intake that holds nothing.
func NewIntake() *Intake {
	// A package that waited for room to be tested would keep others from unpacking.
	return &Intake{NewUnpacking(), limits.NewBudget("packages under a smoke test", testedBytes, 0)}
}

// Enter waits for a turn to unpack. The turn lasts until ctx ends, or until scanned trades it for the size of the files.
func (in *Intake) Enter(ctx context.Context) (scanned func(*bundle.Bundle) error, err error) {
	turn, endTurn := context.WithCancel(ctx)
	return func(files *bundle.Bundle) error {
		defer endTurn()
		size := int64(packageOverhead)
		for _, file := range files.Files {
			size += int64(len(file.Data))
		}
		return in.testing.Take(ctx, size)
	}, in.unpacking.Take(turn, 1)
}
