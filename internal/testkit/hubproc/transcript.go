package hubproc

import (
	"strings"
	"sync"
)

// transcript is a program's output, which can be read while it grows.
type transcript struct {
	mutex sync.Mutex
	text  strings.Builder
	grew  chan struct{}
}

func (s *transcript) Write(chunk []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.grew != nil {
		close(s.grew)
		s.grew = nil
	}
	return s.text.Write(chunk)
}

// read returns the text so far, and a channel that is closed when there is more.
func (s *transcript) read() (string, <-chan struct{}) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.grew == nil {
		s.grew = make(chan struct{})
	}
	return s.text.String(), s.grew
}
