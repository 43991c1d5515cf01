package tooldef

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"skillshub/internal/domain/skill"
)

const maxName = 64

// Name returns a name that every provider accepts and that no other skill has,
// such as finance-currency__get_exchange_rate. A folded name has no "-", so "-" can
// replace the dot. A name that is too long or has an ambiguous "__" gets a hash suffix.
func Name(id skill.ID) string {
	namespace, name := strings.ReplaceAll(skill.Fold(id.Namespace), ".", "-"), skill.Fold(id.Name)
	plain := namespace + "__" + name
	if len(plain) <= maxName && strings.Index(plain, "__") == strings.LastIndex(plain, "__") {
		return plain
	}
	sum := sha256.Sum256([]byte(id.Key()))
	suffix := fmt.Sprintf("-%x", sum[:5])
	room := maxName - len(suffix)
	// The name tells a model more than the namespace, so it is cut last.
	name = name[:min(len(name), room-len("n__"))]
	return namespace[:min(len(namespace), room-len(name)-len("__"))] + "__" + name + suffix
}

// ParseName undoes Name. It reports false for a name with a hash, which only a catalog can trace.
func ParseName(text string) (skill.ID, bool) {
	namespace, name, _ := strings.Cut(text, "__")
	id := skill.ID{Namespace: strings.ReplaceAll(namespace, "-", "."), Name: name}
	return id, Name(id) == text
}

// geminiName keeps to Gemini's rule that a name starts with a letter or "_".
func geminiName(name string) string {
	if '0' <= name[0] && name[0] <= '9' {
		return "_" + name
	}
	return name
}

// Spellings returns each Name that a tool's name may stand for, the likeliest first.
func Spellings(text string) []string {
	if bare := strings.TrimPrefix(text, "_"); bare != text && bare != "" && geminiName(bare) == text {
		return []string{text, bare}
	}
	return []string{text}
}
