package openapi

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-openapi/jsonpointer"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

const (
	maxDocuments = 5000
	maxHops      = 32
)

// errNotFetched marks trouble that may pass, unlike a fault in the document.
var errNotFetched = errors.New("could not be read")

// document is one file.
type document struct {
	url  string
	root jsonyaml.Value
	// err is set if the file could not be fetched or parsed.
	err error
	// children holds the members of the objects that pointers have passed through. Without
	// it, each look-up would scan megabytes.
	children map[string]map[string]jsonyaml.Value
}

func parse(address string, text []byte) (*document, error) {
	compact, err := jsonyaml.Lenient(text)
	return &document{url: address, root: jsonyaml.ValueOf(compact), children: map[string]map[string]jsonyaml.Value{}}, err
}

// at returns the value at a JSON pointer.
func (d *document) at(pointer string) jsonyaml.Value {
	value, parent := d.root, ""
	for _, token := range strings.Split(pointer, "/")[1:] {
		if d.children[parent] == nil {
			members := maps.Collect(value.Members())
			for i, item := range items(value) {
				members[strconv.Itoa(i)] = item
			}
			d.children[parent] = members
		}
		if value, parent = d.children[parent][jsonpointer.Unescape(token)], parent+"/"+token; !value.Exists() {
			break
		}
	}
	return value
}

// node is a value, with the document against which its references are resolved.
type node struct {
	jsonyaml.Value
	in *document
}

func (n node) child(value jsonyaml.Value) node { return node{value, n.in} }

func (n node) get(path ...string) node { return n.child(n.Get(path...)) }

// place is what a $ref names.
type place struct {
	in      *document
	pointer string
}

func (p place) node() node { return node{p.in.at(p.pointer), p.in} }

// resolve follows $ref until it meets a value that is not a reference.
func (r *reader) resolve(n node) (node, error) {
	for range maxHops {
		reference := n.Get("$ref")
		if !reference.IsString() {
			return n, nil
		}
		target, err := r.locate(n.in, reference.Str())
		if err != nil {
			return n, err
		}
		n = target.node()
	}
	return n, fmt.Errorf("the $ref %.200q only leads to more references", n.Get("$ref").Str())
}

func (r *reader) locate(from *document, reference string) (place, error) {
	address, pointer, _ := strings.Cut(reference, "#")
	if unescaped, err := url.PathUnescape(pointer); err == nil {
		pointer = unescaped
	}
	target := place{from, pointer}
	if err := r.stopped(); err != nil {
		return target, err
	}
	if address != "" {
		if target.in = r.open(from, address); target.in.err != nil {
			return target, fmt.Errorf("the $ref %.200q %w", reference, target.in.err)
		}
	}
	if pointer != "" && pointer[0] != '/' || !target.node().Exists() {
		return target, fmt.Errorf("the $ref %.200q points at nothing", reference)
	}
	return target, nil
}

// open fetches a document once, whether or not that works.
func (r *reader) open(from *document, address string) *document {
	base, _ := url.Parse(from.url) // it was fetched, or is empty
	absolute, err := base.Parse(address)
	if err != nil || !isHTTP(absolute) {
		return &document{err: errors.New("names a file, which the hub cannot read: bundle the document, or import it by its URL")}
	}
	address = absolute.String()
	if address == r.main.url {
		return r.main
	}
	if r.others[address] != nil {
		return r.others[address]
	}
	if len(r.others) >= maxDocuments || r.fetched > api.MaxDocumentBytes {
		return &document{err: fmt.Errorf("is past the limit of %d more documents, or 32 MiB of them: bundle the document", maxDocuments)}
	}
	text, err := r.Fetch(address)
	r.fetched += len(text)
	opened := &document{}
	if err == nil {
		opened, err = parse(address, text)
	}
	if err != nil {
		opened.err = fmt.Errorf("%w: %w", errNotFetched, err)
	}
	r.others[address] = opened
	return opened
}
