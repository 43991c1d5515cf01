package hubtest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"skillshub/api"
)

// SkillMD returns a conforming SKILL.md.
func SkillMD(name, description, body string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: %s\n---\n\n%s\n", name, description, body)
}

// Zip packs files by path. Those that begin with "#!" get the run bit.
func Zip(files map[string]string) []byte {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: path, Method: zip.Deflate}
		if header.SetMode(0o644); strings.HasPrefix(files[path], "#!") {
			header.SetMode(0o755)
		}
		// Writes to memory do not fail.
		file, _ := writer.CreateHeader(header)
		_, _ = file.Write([]byte(files[path]))
	}
	_ = writer.Close()
	return archive.Bytes()
}

// Upload posts files as a package, with URL parameters such as "version=1.0.0".
func (c *Caller) Upload(namespace string, files map[string]string, params ...string) *Reply {
	c.t.Helper()
	return c.Submit(Zip(files), append([]string{"namespace=" + namespace}, params...)...)
}

// PublishFiles is an Upload that must create the version.
func (c *Caller) PublishFiles(namespace string, files map[string]string, params ...string) api.Published {
	c.t.Helper()
	return Decode[api.Published](c.Upload(namespace, files, params...).Want(http.StatusCreated))
}
