package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"
)

// hardware describes the machine, to be printed with every figure.
func hardware() (string, error) {
	memory, err := megabytes("/proc/meminfo", "MemTotal")
	if err != nil {
		return "", fmt.Errorf("the benchmark needs Linux: %w", err)
	}
	model, err := procField("/proc/cpuinfo", "model name")
	if err != nil {
		model = "an unnamed processor" // as on most Arm machines
	}
	return fmt.Sprintf("Hardware: %d cores of %s, %.0f GB, %s/%s. Load and servers share the cores.",
		runtime.NumCPU(), model, memory/1000, runtime.GOOS, runtime.GOARCH), nil
}

// megabytes reads a size that the kernel gives in kibibytes.
func megabytes(path, key string) (float64, error) {
	value, err := procField(path, key)
	if err != nil {
		return 0, err
	}
	var kibibytes float64
	if _, err := fmt.Sscanf(value, "%f kB", &kibibytes); err != nil {
		return 0, fmt.Errorf("%s in %s: %w", key, path, err)
	}
	return kibibytes * 1024 / 1e6, nil
}

func procField(path, key string) (string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(text)) {
		if name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(name) == key {
			return strings.TrimSpace(value), nil
		}
	}
	return "", fmt.Errorf("%s has no %s", path, key)
}
