package embedding

import (
	"encoding/json"
	"fmt"
)

// parseReply returns count unit vectors of one width, in the order of the request.
func parseReply(body []byte, count int) ([][]float32, error) {
	var reply struct {
		Data []struct {
			Index *int
			// Pointers tell null, which is how many servers write NaN, from 0.
			Embedding []*float32
		}
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return nil, fmt.Errorf("its reply is not a list of embeddings: %w", err)
	}
	if len(reply.Data) != count {
		return nil, fmt.Errorf("it sent %d vectors for %d texts", len(reply.Data), count)
	}
	vectors := make([][]float32, count)
	for index, item := range reply.Data {
		if item.Index != nil {
			index = *item.Index
		}
		if index < 0 || index >= count || vectors[index] != nil {
			return nil, fmt.Errorf("index %d is repeated or out of range for %d texts", index, count)
		}
		if width := len(reply.Data[0].Embedding); len(item.Embedding) != width {
			return nil, fmt.Errorf("it sent vectors of both %d and %d numbers", width, len(item.Embedding))
		}
		vectors[index] = make([]float32, len(item.Embedding))
		for i, number := range item.Embedding {
			if number == nil {
				return nil, fmt.Errorf("vector %d holds null", index)
			}
			vectors[index][i] = *number
		}
		if err := normalize(vectors[index]); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}
