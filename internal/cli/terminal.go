package cli

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// showActivity shows a moving bar and the time so far, if stderr is a terminal. It is for one
// long request, whose share done is unknown.
func (o *Output) showActivity(what string) (hide func()) {
	if !isTerminal(o.Stderr) {
		return func() {}
	}
	bar := progressbar.NewOptions(-1,
		progressbar.OptionSetWriter(o.Stderr), progressbar.OptionSetDescription(sanitize(what)),
		progressbar.OptionSpinnerCustom([]string{"[==    ]", "[ ==   ]", "[  ==  ]", "[   == ]", "[    ==]", "[=    =]"}),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish(),
	)
	return func() { _ = bar.Finish() }
}

// withoutBinary returns a reply's result with the base64 of its content blocks left out, and a description of each such block.
func withoutBinary(reply *api.GatewayReply) (result json.RawMessage, omitted []string) {
	result = reply.Result
	for _, block := range jsonyaml.ValueOf(reply.Content).Items() {
		data, mediaType := block.Get("data"), block.Get("mimeType")
		if resource := block.Get("resource"); resource.Exists() {
			data, mediaType = resource.Get("blob"), resource.Get("mimeType")
		}
		encoded := strings.TrimRight(data.Str(), "=")
		if encoded == "" {
			continue
		}
		description := strings.TrimSpace(fmt.Sprintf("%d bytes %s", base64.RawStdEncoding.DecodedLen(len(encoded)), mediaType.Str()))
		// A structured result may repeat the block's data under any name.
		result = bytes.ReplaceAll(result, []byte(data), []byte(jsonyaml.Quote("("+description+")")))
		omitted = append(omitted, description)
	}
	return result, omitted
}
