package localpg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

const (
	homeName = "postgres"
	dataName = "data"
	// A new cluster is created under this name and then renamed, so a half-made one is never run.
	draftName = "data.new"
)

// plainPath matches a folder that fits in a socket's address (104 bytes on macOS)
// and needs no quoting in a URL, a setting or initdb's shell commands.
var plainPath = regexp.MustCompile(`^[\w/.-]{1,85}$`)

// cluster is the folder that PostgreSQL owns, held for one hub.
type cluster struct {
	Options
	path string
	// root keeps a hub that runs as root from following a link out of the folder.
	root *os.Root
	// account is whom PostgreSQL runs as, or nil for the hub's own user.
	account *syscall.Credential
	// hubLock and home are described in lock.go.
	hubLock, home *os.File
	// socketDir is the path by which clients reach the folder, and serverDir the one that PostgreSQL uses.
	socketDir, serverDir string
	cleanups             []func() error
}

func openCluster(ctx context.Context, options Options) (*cluster, error) {
	if options.Dir == "" {
		return nil, errors.New("no data folder is set; give one with --data-dir")
	}
	path, err := filepath.Abs(filepath.Join(options.Dir, homeName))
	if err == nil {
		err = os.MkdirAll(path, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; give --data-dir a folder that you can write to", err)
	}
	c := &cluster{Options: options, path: path}
	if err := c.open(ctx); err != nil {
		return nil, errors.Join(err, c.close())
	}
	return c, nil
}

func (c *cluster) open(ctx context.Context) (err error) {
	if err := c.takeHubLock(ctx); err != nil {
		return err
	}
	if c.root, err = os.OpenRoot(c.path); err != nil {
		return err
	}
	c.cleanups = append(c.cleanups, c.root.Close)
	if c.home, err = c.root.Open("."); err != nil {
		return err
	}
	c.cleanups = append(c.cleanups, c.home.Close)
	if c.account, err = restrictHome(c.home); err != nil {
		return err
	}
	if err := c.stopOrphan(ctx); err != nil {
		return err
	}
	return c.choosePaths()
}

func (c *cluster) close() (err error) {
	for _, cleanup := range slices.Backward(c.cleanups) {
		err = errors.Join(err, cleanup())
	}
	return err
}

func (c *cluster) choosePaths() error {
	c.socketDir = c.path
	if !plainPath.MatchString(c.path) {
		// TMPDIR may be just as long.
		links, err := os.MkdirTemp("/tmp", "skillshub-")
		if err != nil {
			return fmt.Errorf("make a short name for the socket: %w; or give --data-dir a short path without spaces", err)
		}
		c.cleanups = append(c.cleanups, func() error { return os.RemoveAll(links) })
		c.socketDir = filepath.Join(links, homeName)
		// Other users may enter this folder. The mode of the link's target keeps them out.
		if err := errors.Join(os.Symlink(c.path, c.socketDir), os.Chmod(links, 0o711)); err != nil { //nolint:gosec // see above
			return err
		}
	}
	c.serverDir = c.socketDir
	if runtime.GOOS == "linux" {
		// This leads straight to the inherited folder, so PostgreSQL's user needs
		// no right to the folders above it, such as /root.
		c.serverDir = "/proc/self/fd/3"
	}
	return nil
}

// prepare creates the cluster if there is none, and returns the folder of the binaries that can run it.
func (c *cluster) prepare(ctx context.Context) (string, error) {
	installed := findInstallations(ctx, candidateDirs(), c.account)
	version, err := c.root.ReadFile(dataName + "/PG_VERSION")
	if errors.Is(err, fs.ErrNotExist) {
		bin, err := installed.newest()
		if err != nil {
			return "", err
		}
		return bin, c.create(ctx, bin)
	}
	if err != nil {
		return "", err
	}
	major, err := strconv.Atoi(strings.TrimSpace(string(version)))
	if err != nil {
		return "", fmt.Errorf("%s/PG_VERSION holds %q, which is no major version; restore the folder from a backup", dataName, version)
	}
	return installed.exactly(major)
}

func (c *cluster) create(ctx context.Context, bin string) error {
	if err := c.root.RemoveAll(draftName); err != nil {
		return err
	}
	locale := "C.UTF-8"
	if runtime.GOOS == "darwin" {
		locale = "C" // older releases have no C.UTF-8
	}
	args := []string{"-D", c.serverDir + "/" + draftName, "--username", superuser, "--encoding", "UTF8",
		"--locale", locale, "--auth-local", "trust", "--auth-host", "reject"}
	if c.Disposable {
		args = append(args, "--no-sync")
	}
	initdb, err := c.launch(bin, "initdb", args...)
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		_ = initdb.stop() // the next start removes the draft
		return ctx.Err()
	case <-initdb.done:
	}
	if initdb.err != nil {
		if c.account != nil && runtime.GOOS != "linux" {
			return fmt.Errorf("%w\nas root, --data-dir must be a folder that user %d can reach", initdb.exitError(), c.account.Uid)
		}
		return initdb.exitError()
	}
	if err := c.root.Rename(draftName, dataName); err != nil {
		return err
	}
	return c.home.Sync()
}
