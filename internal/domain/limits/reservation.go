package limits

import (
	"context"
	"time"
)

// maxCallWait is long, because the skill may already have acted and its reply must not be lost.
const maxCallWait = 2 * time.Minute

// CallMemory is the memory that a replica's calls to skills share: for the text of large replies, and for decoding
// params and results.
type CallMemory struct{ replies, decoding *FairBudget }

// NewCallMemory returns one replica's budgets.
func NewCallMemory() *CallMemory {
	return &CallMemory{NewFairBudget("large replies", 64<<20, 32<<20, maxCallWait), NewDecodingBudget(maxCallWait)}
}

// Reservation is what one call holds of a CallMemory. It gives up what it has of a budget before it waits for more, so
// calls cannot deadlock. It is for one goroutine. The nil Reservation has no limits.
type Reservation struct {
	memory *CallMemory
	caller string

	releaseReply, releaseDecoding func()
	decodingCost                  int64
}

type reservationKey struct{}

// Begin returns a context with an empty reservation for a caller. Call End on it.
func (m *CallMemory) Begin(ctx context.Context, caller string) (context.Context, *Reservation) {
	r := &Reservation{memory: m, caller: caller}
	return context.WithValue(ctx, reservationKey{}, r), r
}

// ReservationOf returns the reservation that Begin put in a context, or nil.
func ReservationOf(ctx context.Context) *Reservation {
	r, _ := ctx.Value(reservationKey{}).(*Reservation)
	return r
}

// ForReply waits for the memory to read a reply. It replaces all that the call held.
func (r *Reservation) ForReply(ctx context.Context, size int64) (err error) {
	if r != nil {
		r.End()
		r.releaseReply, err = r.memory.replies.Hold(ctx, r.caller, size)
	}
	return err
}

// ForDecoding waits for the memory to decode these documents, unless the call already holds that much.
func (r *Reservation) ForDecoding(ctx context.Context, documents ...[]byte) (err error) {
	var cost int64
	for _, document := range documents {
		cost += DecodeCost(document)
	}
	if r == nil || cost <= max(Negligible, r.decodingCost) {
		return nil
	}
	r.DoneDecoding()
	if r.releaseDecoding, err = r.memory.decoding.Hold(ctx, r.caller, cost); err == nil {
		r.decodingCost = cost
	}
	return err
}

// DoneDecoding gives up the memory for decoding. Call it before a long wait, such as for a skill.
func (r *Reservation) DoneDecoding() {
	if r != nil && r.releaseDecoding != nil {
		r.releaseDecoding()
		r.releaseDecoding, r.decodingCost = nil, 0
	}
}

// End gives up everything.
func (r *Reservation) End() {
	if r.DoneDecoding(); r != nil && r.releaseReply != nil {
		r.releaseReply()
		r.releaseReply = nil
	}
}
