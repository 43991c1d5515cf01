package source

import (
	"fmt"
	"io"
	"os"
)

// maxSpoolBytes is the default storage quota. One more download may be added to it.
const maxSpoolBytes = 1 << 30

// spool keeps a sync's downloads in a temporary file, so that only one at a time is in memory.
type spool struct {
	file *os.File
	size int64
}

// add stores what write writes.
func (s *spool) add(write func(io.Writer) error) (_ *io.SectionReader, err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "skillshub-mirror-"); err != nil {
			return nil, fmt.Errorf("keep a mirror's downloads: %w", err)
		}
		// With no name, the file is freed however the sync or the process ends.
		_ = os.Remove(s.file.Name())
	}
	start := s.size
	if err := write(s.file); err != nil {
		return nil, err
	}
	s.size, err = s.file.Seek(0, io.SeekCurrent)
	return io.NewSectionReader(s.file, start, s.size-start), err
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is needed again
	}
}

// readSpooled returns nil for nil.
func readSpooled(part *io.SectionReader) ([]byte, error) {
	if part == nil {
		return nil, nil
	}
	content := make([]byte, part.Size())
	_, err := io.ReadFull(io.NewSectionReader(part, 0, part.Size()), content)
	return content, err
}
