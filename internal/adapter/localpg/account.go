package localpg

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
)

// DefaultDataDir returns the folder "skillshub" in the user's data folder. Root's
// is in /var/lib, where the user that PostgreSQL runs as can reach it.
func DefaultDataDir() (string, error) {
	if base := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "skillshub"), nil
	}
	if os.Geteuid() == 0 {
		return "/var/lib/skillshub", nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("find the data folder: %w; give one with --data-dir", err)
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "skillshub"), nil
	}
	return filepath.Join(home, ".local", "share", "skillshub"), nil
}

// restrictHome makes home private. Under root it also gives home to an unprivileged account, unless one owns it already, and returns
// that account.
func restrictHome(home *os.File) (*syscall.Credential, error) {
	if err := home.Chmod(0o700); err != nil || os.Geteuid() != 0 {
		return nil, err
	}
	var stat syscall.Stat_t
	if err := syscall.Fstat(int(home.Fd()), &stat); err != nil {
		return nil, os.NewSyscallError("fstat", err)
	}
	if stat.Uid != 0 {
		return &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}, nil
	}
	account, err := unprivileged()
	if err != nil {
		return nil, err
	}
	if err := home.Chown(int(account.Uid), int(account.Gid)); err != nil {
		return nil, fmt.Errorf("%w; PostgreSQL does not run as root, so run the hub as another user or give another --data-dir", err)
	}
	return account, nil
}

func unprivileged() (*syscall.Credential, error) {
	for _, name := range []string{"postgres", "nobody"} {
		found, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.ParseUint(found.Uid, 10, 32)
		gid, gidErr := strconv.ParseUint(found.Gid, 10, 32)
		if uidErr == nil && gidErr == nil {
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
		}
	}
	return nil, errors.New(`there is no user "postgres" or "nobody" to run it as, and it refuses root; add one, or run the hub as another user`)
}
