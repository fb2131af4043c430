package lint

import (
	"context"
	"maps"
	"slices"
	"strings"

	"renderlint/render"
)

// Edit is a change to one file that a render has shown to be right.
type Edit struct {
	// File is the path from the root.
	File string
	// Before and After are the whole file, in its own encoding.
	Before, After []byte
	// Fixes counts the mistakes that it mends.
	Fixes int
}

// maxUncovered bounds the mistakes that one fix may uncover and mend as well.
const maxUncovered = 200

// Fix returns an edit after which the finding is gone, and nothing new is
// found, skipped or fails to render. It returns nil if the finding has no such
// replacement, if state does not have the finding, or if the file is encrypted.
// It writes nothing.
func (l *Linter) Fix(ctx context.Context, state render.State, finding Finding) (*Edit, error) {
	if len(finding.Replacements) == 0 {
		return nil, nil
	}
	before, err := l.try(ctx, state)
	if err != nil {
		return nil, err
	}
	after, fixes, err := before.mend(ctx, finding)
	if after == nil {
		return nil, err
	}
	return &Edit{finding.File, before.text(finding.File), after.text(finding.File), fixes}, nil
}

// FixAll applies [Linter.Fix] to the findings that [Linter.Check] lists, until
// none is left that has a fix. It returns one edit for each file, by path.
func (l *Linter) FixAll(ctx context.Context, state render.State) ([]Edit, error) {
	first, err := l.try(ctx, state)
	if err != nil {
		return nil, err
	}
	current, fixes := first, map[string]int{}
	// It ends because each fix leaves fewer findings of its own severity and worse.
	for previous := (*trial)(nil); current != previous; {
		previous = current
		report, err := l.Check(ctx, current.result)
		if err != nil {
			return nil, err
		}
		// Going backwards keeps the columns of the findings that are still to do.
		for _, finding := range slices.Backward(report.Findings) {
			after, count, err := current.mend(ctx, finding)
			if err != nil {
				return nil, err
			}
			if after != nil {
				current = after
				fixes[finding.File] += count
			}
		}
	}
	var edits []Edit
	for _, file := range slices.Sorted(maps.Keys(fixes)) {
		edits = append(edits, Edit{file, first.text(file), current.text(file), fixes[file]})
	}
	return edits, nil
}

// mend returns the state with a finding fixed and the number of fixes, or nil.
func (t *trial) mend(ctx context.Context, wanted Finding) (*trial, int, error) {
	finding, exists := t.find(wanted)
	if !exists || !t.mayEdit(finding.File) {
		return nil, 0, nil
	}
	budget := maxUncovered
	return t.mendFrom(ctx, t, finding, finding, &budget)
}

// mendFrom tries each replacement of a finding in current. A parser stops at
// its first error, so a right fix can uncover the same mistake further on. That
// is mended too. The whole must be rid of wanted, and be no worse than t.
func (t *trial) mendFrom(ctx context.Context, current *trial, wanted, finding Finding, budget *int) (*trial, int, error) {
	for _, text := range rewrites(current.text(finding.File), finding, current.isTemplate(finding.File)) {
		after, err := current.with(ctx, finding.File, text)
		if err != nil {
			return nil, 0, err
		}
		grown := characters(text) - characters(current.text(finding.File))
		if slices.ContainsFunc(after.like(finding), func(other Finding) bool {
			return other.EndColumn > finding.Column && other.Column < finding.EndColumn+grown
		}) {
			continue // it is still there
		}
		added := after.addedTo(t, finding.Severity, sameLine)
		if len(added) == 0 && len(after.like(wanted)) >= len(t.like(wanted)) {
			added = after.like(wanted) // the line has the mistake again, further on
		}
		if line, fails := after.failureIn(finding.File); len(added) == 0 && fails {
			// Until the file renders, nothing shows that the edit is right.
			if added = after.like(Finding{Rule: finding.Rule, File: finding.File, Line: line}); len(added) == 0 {
				continue
			}
		}
		if len(added) == 0 {
			if after.rendersAsMuchAs(t) {
				return after, 1, nil
			}
			continue
		}
		unrelated := func(other Finding) bool {
			return other.Rule != finding.Rule || other.File != finding.File || len(other.Replacements) == 0
		}
		if *budget--; *budget < 0 || slices.ContainsFunc(added, unrelated) {
			continue
		}
		if last, fixes, err := t.mendFrom(ctx, after, wanted, added[0], budget); last != nil || err != nil {
			return last, fixes + 1, err
		}
	}
	return nil, 0, nil
}

// isTemplate reports whether Helm evaluates a file before anything parses it.
func (t *trial) isTemplate(file string) bool {
	for chart, rest := "", "/"+file; ; {
		above, below, found := strings.Cut(rest, "/templates/")
		if !found {
			return false
		}
		if _, err := t.result.ReadFile(strings.TrimPrefix(chart+above+"/Chart.yaml", "/")); err == nil {
			return true
		}
		chart, rest = chart+above+"/templates", "/"+below
	}
}
