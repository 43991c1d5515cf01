// Package bert runs a BERT encoder on the CPU, one text at a time, with its dense layers in 8-bit integers.
//
// It quantizes those layers' weights as it loads, and their inputs row by row, so a text's vector depends on no other text.
// The other weights are read in place, so a mapped vocabulary is never copied. It runs absolute
// positions and the exact GELU, and pools by the mean.
package bert

import (
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/nlpodyssey/safetensors"
)

// Config is the part of a model's config.json that shapes the network.
type Config struct {
	Type         string  `json:"model_type"`
	Activation   string  `json:"hidden_act"`
	PositionKind string  `json:"position_embedding_type"`
	Vocabulary   int     `json:"vocab_size"`
	Positions    int     `json:"max_position_embeddings"`
	Segments     int     `json:"type_vocab_size"`
	Width        int     `json:"hidden_size"`
	InnerWidth   int     `json:"intermediate_size"`
	Heads        int     `json:"num_attention_heads"`
	Layers       int     `json:"num_hidden_layers"`
	Epsilon      float32 `json:"layer_norm_eps"`
}

// Check reports why this package can't run such a network.
func (c Config) Check() error {
	switch {
	case c.Type != "bert":
		return fmt.Errorf(`model_type is %q, not "bert"`, c.Type)
	case c.Activation != "gelu":
		return fmt.Errorf(`hidden_act is %q, not "gelu"`, c.Activation)
	case c.PositionKind != "" && c.PositionKind != "absolute":
		return fmt.Errorf(`position_embedding_type is %q, not "absolute"`, c.PositionKind)
	case min(c.Vocabulary, c.Positions, c.Segments, c.Width, c.InnerWidth, c.Heads, c.Layers) < 1:
		return fmt.Errorf("a size is missing or below 1: %+v", c)
	case c.Width%c.Heads != 0:
		return fmt.Errorf("hidden_size %d is not a multiple of num_attention_heads %d", c.Width, c.Heads)
	}
	return nil
}

// Model is safe for concurrent use.
type Model struct {
	config                     Config
	words, positions, segments matrix
	inputNorm                  norm
	layers                     []layer

	integers integerKernel
	floats   floatKernels
	passes   sync.Pool
}

// norm is the weights of a layer normalization.
type norm struct{ gain, bias []float32 }

type layer struct {
	query, key, value, attentionOutput, expand, contract linear
	attentionNorm, outputNorm                            norm
}

// New reads a safetensors file. The model keeps pointers into it.
func New(config Config, file []byte) (*Model, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	tensors, err := safetensors.Deserialize(file)
	if err != nil {
		return nil, err
	}
	r := reader{tensors: tensors, config: config}
	width, inner := config.Width, config.InnerWidth
	model := &Model{
		config:    config,
		words:     r.matrix("embeddings.word_embeddings", config.Vocabulary, width),
		positions: r.matrix("embeddings.position_embeddings", config.Positions, width),
		segments:  r.matrix("embeddings.token_type_embeddings", config.Segments, width),
		inputNorm: r.norm("embeddings"),
	}
	model.integers, model.floats = fastestKernels(config)
	for i := 0; i < config.Layers && r.err == nil; i++ {
		prefix := fmt.Sprintf("encoder.layer.%d.", i)
		model.layers = append(model.layers, layer{
			query:           r.linear(prefix+"attention.self.query", width, width),
			key:             r.linear(prefix+"attention.self.key", width, width),
			value:           r.linear(prefix+"attention.self.value", width, width),
			attentionOutput: r.linear(prefix+"attention.output.dense", width, width),
			attentionNorm:   r.norm(prefix + "attention.output"),
			expand:          r.linear(prefix+"intermediate.dense", inner, width),
			contract:        r.linear(prefix+"output.dense", width, inner),
			outputNorm:      r.norm(prefix + "output"),
		})
	}
	if r.err != nil {
		return nil, r.err
	}
	return model, nil
}

// reader finds tensors by name and keeps the first fault.
type reader struct {
	tensors safetensors.SafeTensors
	config  Config
	err     error
}

func (r *reader) tensor(name string, shape ...uint64) []float32 {
	tensor, found := r.tensors.Tensor(name)
	switch {
	case r.err != nil:
	case !found:
		r.err = fmt.Errorf("tensor %s is missing", name)
	case tensor.DType() != safetensors.F32:
		r.err = fmt.Errorf("tensor %s holds %s, not F32", name, tensor.DType())
	case !slices.Equal(tensor.Shape(), shape):
		r.err = fmt.Errorf("tensor %s has shape %v, but the configuration implies %v", name, tensor.Shape(), shape)
	default:
		data := tensor.Data()
		return unsafe.Slice((*float32)(unsafe.Pointer(&data[0])), len(data)/4) //nolint:gosec // a view of little-endian floats, to avoid a copy
	}
	return nil
}

func (r *reader) matrix(name string, rows, cols int) matrix {
	return matrix{r.tensor(name+".weight", uint64(rows), uint64(cols)), rows, cols, cols}
}

func (r *reader) linear(name string, outputs, inputs int) linear {
	weights, bias := r.matrix(name, outputs, inputs), r.tensor(name+".bias", uint64(outputs))
	if r.err != nil {
		return linear{}
	}
	return newLinear(weights, bias)
}

func (r *reader) norm(name string) norm {
	width := uint64(r.config.Width)
	return norm{r.tensor(name+".LayerNorm.weight", width), r.tensor(name+".LayerNorm.bias", width)}
}
