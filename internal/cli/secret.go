package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"skillshub/internal/cli/interrupt"
	"skillshub/internal/format/jsonyaml"
)

// readSecret reads a one-line secret from a file, or from stdin for "-". Its errors never quote the content.
func readSecret(ctx context.Context, out *Output, file string) (string, error) {
	var content []byte
	var err error
	if file == "-" && isTerminal(os.Stdin) {
		content, err = askHidden(ctx, out, "Secret")
	} else {
		content, err = readFile(ctx, file)
	}
	if err != nil {
		return "", err
	}
	if file == "-" {
		file = "stdin"
	}
	// Editors and shells add a byte order mark and line ends, and PowerShell writes UTF-16.
	text, err := jsonyaml.Text(content)
	secret := strings.TrimSpace(string(text))
	switch {
	case err != nil || strings.ContainsRune(secret, 0):
		return "", fmt.Errorf("%s is not UTF-8 text: save the secret as UTF-8", file)
	case secret == "":
		return "", fmt.Errorf("%s is empty: pipe the secret in, or name its file with --from", file)
	case strings.ContainsFunc(secret, unicode.IsControl):
		return "", fmt.Errorf("%s has several lines, or a control character: it must hold only the secret, on one line", file)
	}
	return secret, nil
}

// maxTypedLine is the length at which term.Terminal starts to drop characters, without an error.
const maxTypedLine = 4096

// askHidden reads a line from the terminal without showing it.
func askHidden(ctx context.Context, out *Output, prompt string) ([]byte, error) {
	terminal := int(os.Stdin.Fd())
	// Outside raw mode the kernel cuts a long line, at a length that depends on the system.
	state, err := term.MakeRaw(terminal)
	if err != nil {
		return nil, err
	}
	defer func() { _ = term.Restore(terminal, state); out.note("") }()
	_, _ = fmt.Fprintf(out.Stderr, "%s: ", sanitize(prompt))
	return interrupt.Read(ctx, func() ([]byte, error) { return readTypedLine(os.Stdin) })
}

// readTypedLine reads the keys of a terminal in raw mode, up to Enter.
func readTypedLine(keys io.Reader) ([]byte, error) {
	line, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{keys, io.Discard}, "").ReadPassword("")
	switch {
	case errors.Is(err, io.EOF): // Ctrl-C or Ctrl-D
		return nil, errDeclined
	case utf8.RuneCountInString(line) >= maxTypedLine:
		return nil, fmt.Errorf("the prompt takes at most %d characters, so nothing was changed: pipe the secret in", maxTypedLine-1)
	}
	return []byte(line), err
}
