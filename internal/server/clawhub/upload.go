package clawhub

import (
	"encoding/json"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/limits"
	"skillshub/internal/format/bundle"
	"skillshub/internal/server/front"
)

const (
	uploadPath = "/uploads"
	// maxUpload is the client's own limit for one file.
	maxUpload = 10 << 20
	// maxMetadata limits everything in a publish request except the files' content.
	maxMetadata = 4 << 20
)

// uploadURL returns the same URL for every upload. The bearer token authorizes an upload and its hash
// identifies it, so the ticket that the client requires is a placeholder.
func (c *call) uploadURL() (any, error) {
	return object{"uploadUrl": c.Caller.HubURL + apiPath + uploadPath, "uploadTicket": "none"}, c.Caller.Require(api.ScopePublish)
}

func (c *call) upload() (any, error) {
	if err := c.Caller.Require(api.ScopePublish); err != nil {
		return nil, err
	}
	content, err := io.ReadAll(http.MaxBytesReader(c.w, c.Body, maxUpload))
	if err != nil {
		return nil, errUnreadable(err)
	}
	id, err := c.Downloads.Stage(c.Context(), c.Caller, content)
	return object{"storageId": id}, err
}

func (c *call) decode(metadata io.Reader, into *submission) error {
	text, err := io.ReadAll(metadata)
	if err == nil {
		err = front.AdmissionOf(c.Context()).ReserveDecoding(limits.DecodeCost(text))
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// readStaged reads the format of current clients: JSON that refers to earlier uploads.
func (c *call) readStaged() (sub submission, files []bundle.File, err error) {
	if err := c.decode(http.MaxBytesReader(c.w, c.Body, maxMetadata), &sub); err != nil {
		return sub, nil, errUnreadable(err)
	}
	size := 0
	for _, file := range sub.Files {
		content, err := c.Downloads.Staged(c.Context(), c.Caller, file.StorageID)
		if err != nil {
			return sub, nil, err
		}
		if size += len(content); size > bundle.MaxUnpacked || len(sub.Files) > bundle.MaxFiles {
			return sub, nil, errPackageTooLarge()
		}
		files = append(files, bundle.File{Path: file.Path, Data: content})
	}
	return sub, files, nil
}

// readMultipart reads the format of older clients: one part "payload", and a part "files" for each file.
func (c *call) readMultipart() (sub submission, files []bundle.File, err error) {
	_, params, err := mime.ParseMediaType(c.Header.Get("Content-Type"))
	if err != nil {
		return sub, nil, errUnreadable(err)
	}
	// Some clients end the closing boundary with no line break.
	limited := http.MaxBytesReader(c.w, c.Body, bundle.MaxUnpacked+maxMetadata)
	body := io.MultiReader(limited, strings.NewReader("\r\n"), unexpectedEOF{})
	parts := multipart.NewReader(body, params["boundary"])
	for len(files) <= bundle.MaxFiles {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return sub, files, nil
		} else if err != nil {
			return sub, nil, errUnreadable(err)
		}
		// Part.FileName would drop the folders.
		_, disposition, err := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
		switch disposition["name"] {
		case "payload":
			err = c.decode(io.LimitReader(part, maxMetadata), &sub)
		case "files":
			file := bundle.File{Path: disposition["filename"]}
			file.Data, err = io.ReadAll(part)
			files = append(files, file)
		}
		if err != nil {
			return sub, nil, errUnreadable(err)
		}
	}
	return sub, nil, errPackageTooLarge()
}

// unexpectedEOF is appended to a multipart body. Without it, mime/multipart treats a body that is cut off
// inside a part's header as complete, and the remaining files are silently lost.
type unexpectedEOF struct{}

func (unexpectedEOF) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

func errPackageTooLarge() error {
	return api.Problemf(api.CodeTooLarge, "a package holds at most %d files and %d MiB: leave some out",
		bundle.MaxFiles, bundle.MaxUnpacked>>20)
}

func errUnreadable(err error) error {
	if api.CodeOf(err) == api.CodeUnavailable {
		return err
	}
	if over, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return api.Problemf(api.CodeTooLarge, "the request is over %d MiB: send less", over.Limit>>20)
	}
	return api.Problemf(api.CodeMalformed, "the request is not one that clawhub sends: %v", err)
}
