package render

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"renderlint/internal/config"
	"renderlint/render/internal/tree"
)

// realPath makes a path absolute and resolves links, as far as it exists.
func realPath(name string) string {
	absolute, _ := filepath.Abs(name) // it fails only without a working folder
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	if parent := filepath.Dir(absolute); parent != absolute {
		return filepath.Join(realPath(parent), filepath.Base(absolute))
	}
	return absolute
}

// findRoot returns the nearest folder at or above the paths that has a
// configuration or is a Git repository, or else the folder that holds them.
func findRoot(paths []string) string {
	common := realPath(".")
	for i, name := range paths {
		dir := realPath(name)
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			dir = filepath.Dir(dir)
		}
		if i == 0 {
			common = dir
		}
		for _, inside := relativeTo(common, dir); !inside && common != filepath.Dir(common); _, inside = relativeTo(common, dir) {
			common = filepath.Dir(common)
		}
	}
	for dir := common; ; dir = filepath.Dir(dir) {
		for _, marker := range []string{config.FileName, ".git"} {
			if _, err := os.Lstat(filepath.Join(dir, marker)); err == nil {
				return dir
			}
		}
		if dir == filepath.Dir(dir) {
			return common
		}
	}
}

// relativeTo returns a path relative to root with forward slashes, and whether it lies inside.
func relativeTo(root, name string) (string, bool) {
	relative, err := filepath.Rel(root, name)
	relative = filepath.ToSlash(relative)
	return relative, err == nil && !tree.Escapes(relative)
}

// locate settles the root and the paths in it.
func locate(options Options) (root string, paths []string, err error) {
	if root = options.Root; root == "" {
		root = findRoot(options.Paths)
	}
	root = realPath(root)
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return "", nil, fmt.Errorf("the root %q is not a folder", root)
	}
	whole := false
	for _, given := range options.Paths {
		name := realPath(given)
		if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) && options.Root != "" && !filepath.IsAbs(given) {
			name = realPath(filepath.Join(root, given))
		}
		if _, err := os.Stat(name); err != nil {
			return "", nil, fmt.Errorf("the path %q does not exist", given)
		}
		relative, inside := relativeTo(root, name)
		if !inside {
			return "", nil, fmt.Errorf("the path %q lies outside the root %q", given, root)
		}
		paths, whole = append(paths, relative), whole || relative == "."
	}
	if whole {
		return root, nil, nil
	}
	return root, paths, nil
}

// loadConfig reads the named file, or else the root's own if it has one.
func loadConfig(root, named string, files tree.FS) (*config.Config, error) {
	name, inside := config.FileName, true
	if named != "" {
		name, inside = relativeTo(root, realPath(named))
	}
	if !inside {
		text, err := os.ReadFile(named)
		if err != nil {
			return nil, fmt.Errorf("read the configuration: %w", err)
		}
		return config.Parse(named, text, true)
	}
	text, err := files.Read(name)
	if err != nil && (named != "" || !errors.Is(err, fs.ErrNotExist)) {
		return nil, fmt.Errorf("read the configuration %s: %w", name, err)
	}
	return config.Parse(name, text, false)
}
