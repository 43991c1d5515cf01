package schema

import (
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// replaceItems swaps the schema of an array's items for a version that stops at maxFaults. The library builds an error
// for each item that does not fit, and two million of them take 500 MB.
func replaceItems(n *node) {
	if all, ok := n.Items.(*node); ok {
		n.Extensions["items"], n.Items = eachItem{all, 0}, nil
	} else if n.Items2020 != nil {
		n.Extensions["items"], n.Items2020 = eachItem{n.Items2020, len(n.PrefixItems)}, nil
	}
}

// eachItem applies a schema to each item from an index on.
type eachItem struct {
	schema *node
	from   int
}

func (rule eachItem) Validate(ctx jsonschema.ValidationContext, value any) error {
	list, _ := value.([]any)
	var faults []error
	for i := rule.from; i < len(list) && len(faults) < maxFaults; i++ {
		ctx.EvaluatedItem(i)
		if err := ctx.Validate(rule.schema, "items", list[i], strconv.Itoa(i)); err != nil {
			faults = append(faults, err)
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return jsonschema.ValidationError{}.Group(ctx.Error("", ""), faults...)
}
