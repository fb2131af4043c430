package lint

import (
	"context"
	"maps"
	"slices"

	"renderlint/lint/internal/place"
	"renderlint/render"
	"renderlint/render/facts"
)

// trial is a state of the repository with all that is wrong in it, whatever the paths and options hide.
type trial struct {
	linter   *Linter
	state    render.State
	result   *render.Result
	findings []Finding
	// A failure counts even if its rule is off.
	skips, failures []Skip
}

func (l *Linter) try(ctx context.Context, state render.State) (*trial, error) {
	result, err := l.repository.Render(ctx, state)
	if err != nil {
		return nil, err
	}
	whole := *result
	whole.Paths = nil
	c := &check{Linter: l, result: &whole, places: place.NewFinder(&whole)}
	findings, _, err := c.findings(ctx)
	return &trial{l, state, result, findings, c.skips(), c.failures()}, err
}

func (t *trial) with(ctx context.Context, file string, text []byte) (*trial, error) {
	state := t.state
	state.Unsaved = map[string][]byte{}
	maps.Copy(state.Unsaved, t.state.Unsaved)
	state.Unsaved[file] = text
	return t.linter.try(ctx, state)
}

func (t *trial) text(file string) []byte {
	text, _ := t.result.ReadFile(file) // an unreadable file has no line to edit
	return text
}

func (t *trial) mayEdit(file string) bool {
	return !HoldsCiphertext(t.text(file)) && !slices.ContainsFunc(t.result.Files, func(described *facts.File) bool {
		return described.Path == file && described.SOPS != nil
	})
}

// like lists the findings of the same rule on the same line.
func (t *trial) like(finding Finding) (alike []Finding) {
	for _, other := range t.findings {
		if other.Rule == finding.Rule && other.File == finding.File && other.Line == finding.Line {
			alike = append(alike, other)
		}
	}
	return alike
}

// find returns a finding as this state has it.
func (t *trial) find(finding Finding) (Finding, bool) {
	for _, other := range t.like(finding) {
		if other.Column == finding.Column && other.EndColumn == finding.EndColumn && slices.Equal(other.Replacements, finding.Replacements) {
			return other, true
		}
	}
	return Finding{}, false
}

// lineMap tells where an edit moves a line.
type lineMap func(file string, line int) int

func sameLine(_ string, line int) int { return line }

// addedTo lists the findings that old does not have: warnings and errors, and
// also notes if it is a note that is being mended. Messages and columns are not
// compared, since a fix may change those of its neighbours.
func (t *trial) addedTo(old *trial, mended Severity, moved lineMap) (added []Finding) {
	type key struct {
		rule, file string
		line       int
		severity   Severity
	}
	known := map[key]int{}
	for _, finding := range old.findings {
		known[key{finding.Rule, finding.File, moved(finding.File, finding.Line), finding.Severity}]++
	}
	for _, finding := range t.findings {
		at := key{finding.Rule, finding.File, finding.Line, finding.Severity}
		if known[at]--; known[at] < 0 && (finding.Severity != Note || mended == Note) {
			added = append(added, finding)
		}
	}
	return added
}

// failureIn returns the line at which a file fails to render, if it does.
func (t *trial) failureIn(file string) (line int, fails bool) {
	for _, failure := range t.failures {
		if failure.File == file {
			return failure.Line, true
		}
	}
	return 0, false
}

// rendersAsMuchAs reports whether old has each of the skips and failures too.
func (t *trial) rendersAsMuchAs(old *trial) bool {
	known := map[Skip]int{}
	for _, gap := range slices.Concat(old.skips, old.failures) {
		known[Skip{File: gap.File, Line: gap.Line, Kind: gap.Kind}]++
	}
	return !slices.ContainsFunc(slices.Concat(t.skips, t.failures), func(gap Skip) bool {
		at := Skip{File: gap.File, Line: gap.Line, Kind: gap.Kind}
		known[at]--
		return known[at] < 0
	})
}
