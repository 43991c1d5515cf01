package api

// Kind says what a skill is made of, and so how it is reached.
type Kind string

// The kinds of skill.
const (
	KindEndpoint     Kind = "endpoint"
	KindInstructions Kind = "instructions"
	KindScript       Kind = "script"
	KindMCP          Kind = "mcp"
	KindOpenAPI      Kind = "openapi"
)

// Traits describes a kind of skill. Code asks for the trait that it needs, and does
// not compare kinds. Each trait allows something, so an unknown kind is allowed nothing.
type Traits struct {
	// Callable skills can be invoked, on a hub that has their kind's transport.
	Callable bool
	// TextOnly skills are only read, so their versions have no callers to break or to share with a canary.
	TextOnly bool
	// Packaged skills are made of files, which can be installed.
	Packaged bool
	// Remote skills are served at a URL, which each version stores and the hub probes.
	Remote bool
	// Direct skills may be called at that URL, so callers are shown it. Otherwise they are shown the gateway's.
	Direct bool
	// Sandboxed skills are run by the hub's runner. They have a trust level, and a hook can run them.
	Sandboxed bool
	// Imported skills are made by a source. Their upstream serves only the latest version, and was not
	// written for the hub, so a result may drift from its schema.
	Imported bool
}

// kinds describes every kind.
var kinds = []struct {
	kind   Kind
	traits Traits
	// matches recognizes a manifest of this kind. It is nil if a package's files, or a source, decide the kind.
	matches func(*Spec) bool
}{
	{KindEndpoint, Traits{Callable: true, Remote: true, Direct: true}, func(*Spec) bool { return true }},
	{KindInstructions, Traits{TextOnly: true, Packaged: true}, nil},
	{KindScript, Traits{Callable: true, Packaged: true, Sandboxed: true}, nil},
	{KindMCP, Traits{Callable: true, Remote: true, Imported: true}, nil},
	{KindOpenAPI, Traits{Callable: true, Remote: true, Imported: true}, nil},
}

// Kinds lists every kind.
func Kinds() (all []Kind) {
	for _, known := range kinds {
		all = append(all, known.kind)
	}
	return all
}

// KindOf returns the kind of a skill that is published as a manifest alone. Of
// several kinds that match, the last in the table wins.
func KindOf(spec *Spec) (kind Kind) {
	for _, known := range kinds {
		if known.matches != nil && known.matches(spec) {
			kind = known.kind
		}
	}
	return kind
}

// Traits describes the kind. An unknown kind has no traits.
func (k Kind) Traits() Traits {
	for i := range kinds {
		if kinds[i].kind == k {
			return kinds[i].traits
		}
	}
	return Traits{}
}

// Packaged reports whether skills of this kind are made of files.
func (k Kind) Packaged() bool { return k.Traits().Packaged }
