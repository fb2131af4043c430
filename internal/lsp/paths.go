package lsp

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"renderlint/internal/config"
)

// pathOf returns the path in a file URI, or "" for any other URI.
func pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || (parsed.Host != "" && parsed.Host != "localhost") || parsed.Path == "" {
		return ""
	}
	if rest := filepath.FromSlash(parsed.Path[1:]); filepath.VolumeName(rest) != "" { // /C:/...
		return rest
	}
	return filepath.Clean(parsed.Path)
}

func uriOf(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// realPath resolves links as far as the path exists, as rendering does.
func realPath(path string) string {
	if path == "" {
		return ""
	}
	path, _ = filepath.Abs(path) // it fails only without a working folder
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// below returns a path relative to dir with forward slashes, and whether it lies there.
func below(dir, path string) (string, bool) {
	relative, err := filepath.Rel(dir, path)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// innermost returns the longest of the keys that is path or a folder above it, or "".
func innermost[Value any](dirs map[string]Value, path string) (found string) {
	for dir := range dirs {
		if _, inside := below(dir, path); inside && len(dir) > len(found) {
			found = dir
		}
	}
	return found
}

// rootOf returns the root that a path is linted in, or "" if it has none. A
// stray file's own folder is no root, since that may be the whole home folder.
func (s *server) rootOf(path string) string {
	if s.options.Render.Root != "" {
		return realPath(s.options.Render.Root)
	}
	for dir := path; ; dir = filepath.Dir(dir) {
		for _, marker := range []string{config.FileName, ".git"} {
			if _, err := os.Lstat(filepath.Join(dir, marker)); err == nil {
				return dir
			}
		}
		if dir == filepath.Dir(dir) {
			return innermost(s.folders, path)
		}
	}
}

// clientURI spells a real path as the client does, which may be through a link.
func (s *server) clientURI(path string) string {
	if open := s.documents[path]; open != nil {
		return open.uri
	}
	if folder := innermost(s.folders, path); folder != "" {
		relative, _ := below(folder, path)
		path = filepath.Join(s.folders[folder], relative)
	}
	return uriOf(path)
}
