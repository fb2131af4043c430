package gitrepo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ErrNoRepository means that the root is not in a Git repository.
var ErrNoRepository = errors.New("the root is not in a Git repository; run `git init`")

// command prepares a plumbing command that cannot reach the network, even in a partial clone.
func (r *Repo) command(ctx context.Context, arguments ...string) *exec.Cmd {
	safety := []string{"-c", "protocol.allow=never", "-c", "core.fsmonitor=false", "-c", "safe.directory=" + filepath.ToSlash(r.top)}
	git := exec.CommandContext(ctx, "git", append(safety, arguments...)...) // Refs follow --end-of-options.
	git.Dir = r.top
	for _, variable := range os.Environ() {
		// A hook's variables can be relative to a folder other than top. Only the index matters, and it is found from top.
		name, value, _ := strings.Cut(variable, "=")
		if name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_PREFIX" || (name == "GIT_INDEX_FILE" && !r.ownsIndex(value)) {
			continue
		}
		git.Env = append(git.Env, variable)
	}
	git.Env = append(git.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C")
	return git
}

// ownsIndex is false for the index of another repository, whose hook may have started us.
func (r *Repo) ownsIndex(name string) bool {
	if !filepath.IsAbs(name) {
		return true
	}
	holder, holderErr := os.Stat(filepath.Dir(name))
	own, ownErr := os.Stat(r.gitDir)
	_, notGitDir := os.Stat(filepath.Join(filepath.Dir(name), "HEAD"))
	return holderErr == nil && ownErr == nil && (os.SameFile(holder, own) || notGitDir != nil)
}

func (r *Repo) output(ctx context.Context, arguments ...string) (string, error) {
	if r.top == "" {
		return "", ErrNoRepository
	}
	var problem bytes.Buffer
	git := r.command(ctx, arguments...)
	git.Stderr = &problem
	text, err := git.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", arguments[0], err, strings.TrimSpace(problem.String()))
	}
	return strings.TrimSuffix(string(text), "\n"), nil
}

func (r *Repo) commitOf(ctx context.Context, ref string) (string, error) {
	return r.output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
}

// Base resolves a ref to the commit to compare with: where HEAD's history left
// it. It returns "" for the empty state before a first commit.
func (r *Repo) Base(ctx context.Context, ref string) (string, error) {
	commit, err := r.commitOf(ctx, ref)
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return "", err
	}
	if err == nil && strings.HasPrefix(ref, "HEAD") {
		return commit, nil
	}
	head, headErr := r.commitOf(ctx, "HEAD")
	if err == nil && headErr == nil {
		if base, err := r.output(ctx, "merge-base", commit, head); err == nil {
			return base, nil
		}
	}
	shallow, _ := r.output(ctx, "rev-parse", "--is-shallow-repository")
	child, isParent := cutParent(ref)
	_, childErr := r.commitOf(ctx, child)
	switch {
	case shallow == "true" && (err == nil || strings.ContainsAny(ref, "~^")):
		return "", fmt.Errorf("the clone is shallow and lacks the history back to %q; run `git fetch --unshallow`", ref)
	case err == nil:
		return commit, nil // unrelated histories
	case strings.Trim(ref, "0") == "" || (headErr != nil && child == "HEAD") || (isParent && childErr == nil):
		return "", nil
	}
	return "", fmt.Errorf("unknown ref %q; run `%s`", ref, fetchCommand(ref, shallow == "true"))
}

func cutParent(ref string) (child string, isParent bool) {
	for _, suffix := range []string{"~1", "^1", "~", "^"} {
		if child, isParent = strings.CutSuffix(ref, suffix); isParent {
			break
		}
	}
	return child, isParent
}

func fetchCommand(ref string, shallow bool) string {
	command := "git fetch "
	if shallow {
		command += "--unshallow "
	}
	if branch, isRemote := strings.CutPrefix(ref, "origin/"); isRemote {
		return fmt.Sprintf("%sorigin %s:refs/remotes/%s", command, branch, ref)
	}
	if strings.Trim(ref, "0123456789abcdef") == "" || strings.ContainsAny(ref, "~^") {
		return command + "origin " + strings.FieldsFunc(ref, func(r rune) bool { return r == '~' || r == '^' })[0]
	}
	return fmt.Sprintf("%sorigin %s:%s", command, ref, ref)
}
