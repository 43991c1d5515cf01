package cli

import (
	"context"

	"skillshub/internal/format/bundle"
	"skillshub/internal/format/pluginfile"
)

// signedText returns what a signature of a plugin's archive covers, read as the hub will read it.
func signedText(archive []byte, namespace string) ([]byte, error) {
	files, err := bundle.Unpack(archive)
	if err != nil {
		return nil, err
	}
	plugin, err := pluginfile.Read(files, namespace)
	if err != nil {
		return nil, err
	}
	return plugin.SignedText(), nil
}

// signPlugin returns the signature file for an archive, or nil if the flags ask for none.
func (f *signFlags) signPlugin(ctx context.Context, out *Output, archive []byte, namespace string) ([]byte, error) {
	if f.Sign == nil && f.Signature == nil {
		return nil, nil
	}
	ctx, cancel := context.WithCancel(ctx) // ends the connection to ssh-agent
	defer cancel()
	text, err := signedText(archive, namespace)
	if err != nil {
		return nil, err
	}
	sign, err := f.chooseSigner(ctx, out)
	if err != nil {
		return nil, err
	}
	return sign(text)
}

type pluginFolder struct {
	Path      string `arg:"" help:"The folder that holds plugin.yaml, or its zip or tar.gz."`
	Namespace string `env:"-" required:"" placeholder:"NS" help:"The plugin's namespace."`
}

type pluginDocumentCommand struct {
	pluginFolder
	formatFlags
}

func (c *pluginDocumentCommand) Run(out *Output) error {
	archive, err := packPlugin(c.Path)
	if err != nil {
		return err
	}
	text, err := signedText(archive, c.Namespace)
	return out.finish(map[string]string{"document": string(text)}, err, func() { out.write(string(text)) })
}
