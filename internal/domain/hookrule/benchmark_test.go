package hookrule_test

import (
	"testing"

	"skillshub/api"
)

const order = `{"order":"A-1009","amount":150,"currency":"EUR","reason":"arrived broken","items":[{"sku":"lamp","n":1},{"sku":"bulb","n":4}]}`

func BenchmarkCondition(b *testing.B) {
	hook := compile(b, api.EventBeforeCall, `params.amount > 100`, deny)
	for b.Loop() {
		if fires, err := hook.Fires(refund(order)); !fires {
			b.Fatal("the hook did not fire: ", err)
		}
	}
}

func BenchmarkSet(b *testing.B) {
	hook := compile(b, api.EventBeforeCall, "", `{"type": "set", "params": {"currency": "USD", "channel": "agent"}}`)
	for b.Loop() {
		if err := hook.Change(refund(order)); err != nil {
			b.Fatal(err)
		}
	}
}
