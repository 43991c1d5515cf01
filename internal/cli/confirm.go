package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

var errDeclined = errors.New("nothing was changed")

// confirmFlags are for a command that destroys something, or that can break other people's work.
type confirmFlags struct {
	Yes bool `env:"-" short:"y" help:"Go ahead without asking."`
}

// confirm asks before an action, such as "retire acme/report". Without a terminal it needs --yes.
func (f confirmFlags) confirm(ctx context.Context, out *Output, action string) error {
	if f.Yes {
		return nil
	} else if !out.canAsk() {
		return fmt.Errorf("nothing was changed: add --yes to %s", action)
	}
	return ask(ctx, os.Stdin, out.Stderr, action)
}

// confirmAtTerminal is confirm for a command that scripts have always run without --yes.
// A script that was started at a terminal inherits it, so captured output counts as a script too.
func (f confirmFlags) confirmAtTerminal(ctx context.Context, out *Output, action string) error {
	if f.Yes || !out.canAsk() || !isTerminal(out.Stdout) {
		return nil
	}
	return ask(ctx, os.Stdin, out.Stderr, action)
}

// canAsk is true if a person sees the question and can answer it. --json is for programs.
func (o *Output) canAsk() bool { return !o.json && isTerminal(os.Stdin) && isTerminal(o.Stderr) }

// ask returns nil only for a clear yes.
func ask(ctx context.Context, in io.Reader, prompt io.Writer, action string) error {
	_, _ = fmt.Fprintf(prompt, "Really %s? [y/N] ", sanitize(action))
	// Ctrl-C only cancels ctx, and does not end the read.
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(in).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-ctx.Done():
		_, _ = fmt.Fprintln(prompt)
	}
	return errDeclined
}
