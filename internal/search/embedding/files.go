package embedding

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/edsrzf/mmap-go"

	"skillshub/internal/search/embedding/huggingface"
)

// modelFiles reads a model's files, from a folder or the hub, and hashes those that it requires.
type modelFiles struct {
	locate   func(ctx context.Context, name string) (path string, err error)
	digest   hash.Hash
	warnings io.Writer
}

func findModel(options Options) (*modelFiles, error) {
	warnings := cmp.Or(options.Progress, io.Discard)
	if info, err := os.Stat(options.Model); err == nil && info.IsDir() {
		inFolder := func(_ context.Context, name string) (string, error) {
			return filepath.Join(options.Model, name), nil
		}
		return &modelFiles{inFolder, sha256.New(), warnings}, nil
	}
	if !huggingface.IsName(options.Model) {
		return nil, errors.New("it is neither a folder nor a Hugging Face name, such as " + Recommended)
	}
	settings, err := huggingface.FromEnvironment(os.Getenv, options.CacheDir)
	if err != nil {
		return nil, err
	}
	settings.Progress = options.Progress
	return &modelFiles{huggingface.NewRepository(settings, options.Model).File, sha256.New(), warnings}, nil
}

// lfsPointer starts the placeholder that a clone without Git LFS has for a large file.
const lfsPointer = "version https://git-lfs"

func (m *modelFiles) open(ctx context.Context, name string) (*os.File, error) {
	var file *os.File
	path, err := m.locate(ctx, name)
	if err == nil {
		file, err = os.Open(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, unsupported(err)
	}
	if err != nil {
		return nil, err
	}
	start := make([]byte, len(lfsPointer))
	if _, err := file.ReadAt(start, 0); err == nil && string(start) == lfsPointer {
		file.Close()
		return nil, fmt.Errorf("%s is a Git LFS pointer; run git lfs pull in the model's folder", path)
	}
	return file, nil
}

func (m *modelFiles) parse(ctx context.Context, name string, parse func([]byte) error) error {
	file, err := m.open(ctx, name)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := io.ReadAll(io.TeeReader(file, m.digest))
	if err != nil {
		return err
	}
	return unusable(file.Name(), parse(data))
}

func (m *modelFiles) decode(ctx context.Context, name string, into any) error {
	return m.parse(ctx, name, func(data []byte) error { return json.Unmarshal(data, into) })
}

// decodeOptional does nothing if the model has no such file, and hashes nothing. If the hub can't say
// whether there is one it only warns, so that a model in the cache still starts with no network.
func (m *modelFiles) decodeOptional(ctx context.Context, name string, into any) error {
	path, err := m.locate(ctx, name)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			fmt.Fprintf(m.warnings, "warning: the embedding model runs without its %s: %v\n", name, err)
		}
		return nil
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return unusable(path, err)
	}
	return nil
}

// mapped is parse for a large file. The caller unmaps it.
func (m *modelFiles) mapped(ctx context.Context, name string, parse func([]byte) error) (mmap.MMap, error) {
	file, err := m.open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// Digesting through the mapping would make the rows of unused tokens resident.
	if _, err := io.Copy(m.digest, file); err != nil {
		return nil, err
	}
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, unusable(file.Name(), err)
	}
	if err := parse(data); err != nil {
		return nil, errors.Join(unusable(file.Name(), err), data.Unmap())
	}
	return data, nil
}

func unusable(path string, cause error) error {
	if cause == nil {
		return nil
	}
	return unsupported(fmt.Errorf("%s: %w (if the file is damaged, delete it and download it again)", path, cause))
}

func unsupported(cause error) error {
	return fmt.Errorf("%w; Skills Hub runs sentence-transformers BERT models with a Unigram or WordPiece tokenizer and mean pooling: "+
		"use %s, or serve this model elsewhere and pass --embedding-url", cause, Recommended)
}
