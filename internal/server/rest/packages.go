package rest

import (
	"mime"
	"slices"

	"skillshub/api"
	"skillshub/internal/domain/page"
	"skillshub/internal/service/downloads"
)

func (s *Server) item(c *call) (*downloads.Item, error) {
	if err := c.readQuery(); err != nil {
		return nil, err
	}
	return s.Downloads.Item(c.ctx, c.caller, c.skill(), c.pathParam("version"))
}

func (s *Server) getArchive(c *call) (any, error) {
	item, err := s.item(c)
	if err != nil {
		return nil, err
	}
	archive, err := s.Downloads.Archive(c.ctx, item.Files)
	if err != nil {
		return nil, err
	}
	s.Downloads.Used(c.caller, item.Entry, item.Release.Version.String())
	name := item.Name + "-" + item.Release.Version.String() + ".zip"
	c.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	return raw{"application/zip", archive}, nil
}

// getFile always sends application/octet-stream, so that a browser cannot run a publisher's page or
// script.
func (s *Server) getFile(c *call) (any, error) {
	item, err := s.item(c)
	if err != nil {
		return nil, err
	}
	path := c.pathParam("*")
	at := slices.IndexFunc(item.Files, func(file api.File) bool { return file.Path == path })
	if at < 0 {
		return nil, api.Problemf(api.CodeNotFound, "%s@%s has no file %.200q: the version lists its files",
			item.ID, item.Release.Version, path)
	}
	content, err := s.Downloads.Read(c.ctx, item.Files[at])
	return raw{"application/octet-stream", content}, err
}

func (s *Server) release(c *call) (any, error) {
	return s.Registry.Release(c.ctx, c.caller, c.skill(), c.pathParam("version"))
}

func (s *Server) listHolds(c *call, request page.Request) (any, error) {
	return s.Browse.Holds(c.caller, request)
}
