// Package browsertest drives the real Chromium on PATH, for tests with the build tag e2e.
//
//	b := browsertest.Start(t, h.URL)
//	b.SignIn(hubtest.AdminToken)
//	b.Go("/publish")
//	b.Submit("button.primary")
//	b.WaitText("main", "Published")
//
// A test fails on any console error, uncaught exception, breach of the content
// security policy, or request to another host. A page's own status of 4xx is
// not an error: that is how a form is refused. Dialogs are accepted.
package browsertest

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// patience bounds each step, on a machine that may be very busy.
const patience = time.Minute

// Browser is one tab of a Chromium of its own.
type Browser struct {
	t    testing.TB
	ctx  context.Context //nolint:containedctx // chromedp keeps the tab in it
	base string

	mu     sync.Mutex
	faults []string
}

// Start opens a browser until t ends. Paths are taken from base, which is on
// loopback, as are any other origins that pages may reach.
func Start(t testing.TB, base string, others ...string) *Browser {
	t.Helper()
	program, err := exec.LookPath("chromium")
	require.NoError(t, err, "install Chromium: apt-get install chromium")
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WindowSize(1280, 900), chromedp.StartTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	b := &Browser{t: t, ctx: ctx, base: base}
	t.Cleanup(func() {
		closeTab()
		stop()
		b.mu.Lock()
		defer b.mu.Unlock()
		assert.Empty(t, b.faults, "the browser saw faults")
	})
	origins := append([]string{base}, others...)
	require.NoError(t, chromedp.Listen(ctx, func(event any) { b.watch(event, origins) }))
	Call(b, network.Enable, network.EnableParams{})
	return b
}

func (b *Browser) watch(event any, origins []string) {
	var fault string
	switch event := event.(type) {
	case *page.EventJavascriptDialogOpening:
		go chromedp.Call(b.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true}) //nolint:errcheck // the step that waits on it fails
	case *runtime.EventExceptionThrown:
		fault = "exception: " + event.ExceptionDetails.Text
		if thrown := event.ExceptionDetails.Exception; thrown != nil {
			fault += " " + thrown.Description
		}
	case *runtime.EventConsoleAPICalled:
		if event.Type == "error" && len(event.Args) > 0 {
			fault = fmt.Sprintf("console.error: %s %s", event.Args[0].Value, event.Args[0].Description)
		}
	case *log.EventEntryAdded:
		// Replies are judged below, where a page can be told from what it loads.
		if entry := event.Entry; entry.Level == "error" && entry.Source != "network" {
			fault = fmt.Sprintf("%s: %s", entry.Source, entry.Text)
		}
	case *network.EventResponseReceived:
		reply := event.Response
		if mayRefuse := event.Type == "Document" || event.Type == "Fetch"; reply.Status == http.StatusInternalServerError || reply.Status >= http.StatusBadRequest && !mayRefuse {
			fault = fmt.Sprintf("%d from %s", reply.Status, reply.URL)
		}
	case *network.EventRequestWillBeSent:
		to, err := url.Parse(event.Request.URL)
		if err != nil || strings.HasPrefix(to.Scheme, "http") && !slices.Contains(origins, to.Scheme+"://"+to.Host) {
			fault = "request to another host: " + event.Request.URL
		}
	}
	if fault != "" {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.faults = append(b.faults, fault)
	}
}

// Run performs any action of chromedp's.
func Run[T any](b *Browser, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	require.NoError(b.t, err)
	return value
}

// Call sends any command of the DevTools protocol.
func Call[P, R any](b *Browser, command cdp.Command[P, R], params P) R {
	b.t.Helper()
	return Run(b, func(ctx context.Context, target *chromedp.Target) (R, error) {
		return cdp.Call(ctx, target, command, params)
	})
}

// Eval returns the value of a JavaScript expression, or of the promise that it gives.
func Eval[T any](b *Browser, expression string) T {
	b.t.Helper()
	return Run(b, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}
