package browsertest

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// Go loads a path.
func (b *Browser) Go(path string) {
	b.t.Helper()
	Run(b, chromedp.Navigate(b.base+path))
}

// SignIn goes through the console's form for a token.
func (b *Browser) SignIn(token string) {
	b.t.Helper()
	b.Go("/signin")
	b.Fill("[name=token]", token)
	b.Submit("main form button")
}

// Click clicks the first element that a CSS selector finds.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	b.waitUntilClickable()
	Run(b, chromedp.Click(chromedp.CSS(selector)))
}

// waitUntilClickable waits out the moment in which a page with no script ignores clicks on its forms.
func (b *Browser) waitUntilClickable() {
	b.t.Helper()
	b.Wait(`document.getAnimations().every(running => running.animationName !== "second-click")`)
}

// Submit is Click for a button or a link that loads a page, and waits for that page.
func (b *Browser) Submit(selector string) {
	b.t.Helper()
	Eval[bool](b, "window.left = true")
	b.Click(selector)
	b.Wait(`!window.left && document.readyState === "complete"`)
}

// Fill replaces a field's text, as a paste does.
func (b *Browser) Fill(selector, text string) {
	b.t.Helper()
	Eval[bool](b, fmt.Sprintf("(field => (field.focus(), field.select(), true))(document.querySelector(%q))", selector))
	Call(b, input.InsertText, input.InsertTextParams{Text: text})
}

// Press types keys wherever the focus is. The package kb names the special ones.
func (b *Browser) Press(keys string) {
	b.t.Helper()
	Run(b, chromedp.KeyEvent(keys))
}

// Text returns what an element shows, or "" if there is none.
func (b *Browser) Text(selector string) string {
	b.t.Helper()
	return Eval[string](b, fmt.Sprintf(`document.querySelector(%q)?.innerText ?? ""`, selector))
}

// Wait returns once a JavaScript expression is true, on this page or a later one.
func (b *Browser) Wait(expression string) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	for {
		holds, err := chromedp.Run(ctx, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		if holds {
			return
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-ctx.Done():
			require.FailNow(b.t, "never true: "+expression, "%v; the page says:\n%.2000s", err, b.Text("body"))
		}
	}
}

// WaitText waits until an element shows a text.
func (b *Browser) WaitText(selector, text string) {
	b.t.Helper()
	b.Wait(fmt.Sprintf("document.querySelector(%q)?.innerText.includes(%q)", selector, text))
}

// Resize sets the viewport, in CSS pixels.
func (b *Browser) Resize(width, height int64) {
	b.t.Helper()
	Run(b, chromedp.EmulateViewport(width, height))
}

// Scheme sets the reader's preference: "dark" or "light".
func (b *Browser) Scheme(name string) {
	b.t.Helper()
	Call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: name}}})
}

// Overflows reports whether the page scrolls sideways.
func (b *Browser) Overflows() bool {
	b.t.Helper()
	return Eval[bool](b, "document.documentElement.scrollWidth > document.documentElement.clientWidth")
}

// Screenshot writes the whole page to a PNG file.
func (b *Browser) Screenshot(file string) {
	b.t.Helper()
	require.NoError(b.t, os.WriteFile(file, Run(b, chromedp.FullScreenshot(100)), 0o600))
}
