package huggingface

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Settings say where models come from and where they are kept.
type Settings struct {
	Endpoint string
	Token    string
	CacheDir string
	Offline  bool
	// IdleTimeout is how long a download may receive nothing.
	IdleTimeout time.Duration
	// Progress, if set, gets a bar for each large download.
	Progress io.Writer
}

// FromEnvironment reads the variables that Hugging Face's own clients read.
// A cacheDir that is not empty overrides them.
func FromEnvironment(getenv func(string) string, cacheDir string) (Settings, error) {
	settings := Settings{
		Endpoint:    strings.TrimRight(cmp.Or(getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		Token:       strings.TrimSpace(getenv("HF_TOKEN")),
		CacheDir:    cmp.Or(cacheDir, getenv("HF_HUB_CACHE")),
		Offline:     slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(getenv("HF_HUB_OFFLINE"))),
		IdleTimeout: time.Minute,
	}
	if text := getenv("HF_HUB_DOWNLOAD_TIMEOUT"); text != "" {
		seconds, err := strconv.ParseInt(text, 10, 32)
		if err != nil || seconds < 1 {
			return Settings{}, fmt.Errorf("HF_HUB_DOWNLOAD_TIMEOUT is %q; give a whole number of seconds above 0", text)
		}
		settings.IdleTimeout = time.Duration(seconds) * time.Second
	}
	switch {
	case settings.CacheDir != "":
	case getenv("HF_HOME") != "":
		settings.CacheDir = filepath.Join(getenv("HF_HOME"), "hub")
	case getenv("XDG_CACHE_HOME") != "":
		settings.CacheDir = filepath.Join(getenv("XDG_CACHE_HOME"), "huggingface", "hub")
	default:
		home, err := os.UserHomeDir()
		if err != nil {
			return Settings{}, fmt.Errorf("no folder to keep models in: %w; set HF_HOME", err)
		}
		settings.CacheDir = filepath.Join(home, ".cache", "huggingface", "hub")
	}
	return settings, nil
}
