// Package lint evaluates policies over a rendered repository and points each
// finding at the line in Git to edit.
//
// Make a [Linter] for a [render.Repository], and give its results to
// [Linter.Check]. Compiling and rendering do not depend on each other, so they
// can run side by side.
package lint

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"renderlint/internal/data"
	"renderlint/internal/nearest"
	"renderlint/lint/internal/engine"
	"renderlint/policies"
	"renderlint/render"
	"renderlint/render/facts"
)

const defaultPolicyTimeLimit = 30 * time.Second

// Options steer a Linter.
type Options struct {
	// Policies are folders of the user's own Rego, besides those of the configuration.
	Policies []string
	// Severity is the lowest that a report lists. Empty means [Warning].
	Severity Severity
	// OnlyNew hides the findings that a result's base has too.
	OnlyNew bool
	// PolicyTimeLimit is how long one of the user's policies may take on one cluster. Zero means 30 seconds.
	PolicyTimeLimit time.Duration
}

// Rule describes a rule.
type Rule struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	Title    string   `json:"title"`
	Why      string   `json:"why"`
	Fix      string   `json:"fix"`
	// NeedsBase is set if it fires only when two commits are compared.
	NeedsBase bool `json:"needsBase"`
	// Example is a txtar archive, with the files that differ below bad/, good/
	// and base/. It is empty for the user's own rules.
	Example string `json:"-"`
}

// Linter holds compiled policies. It is safe for concurrent use.
type Linter struct {
	options    Options
	repository *render.Repository
	config     *render.Config
	engine     *engine.Engine
	rules      []Rule
}

// New compiles the built-in rules and the user's policies.
func New(ctx context.Context, repository *render.Repository, options Options) (*Linter, error) {
	loaded, err := load(repository, options.Policies)
	if err != nil {
		return nil, err
	}
	l := &Linter{options: options, repository: repository, config: repository.Config(), rules: describe(loaded)}
	if err := l.checkRuleIDs(); err != nil {
		return nil, err
	}
	settings := data.Map{"functions": l.config.Templates.Functions, "external_secrets_delimiters": l.config.Templates.ExternalSecretsDelimiters}
	enabled := func(rule engine.Rule) bool { return l.config.Rules[rule.ID] != "off" }
	l.engine, err = loaded.Compile(ctx, enabled, settings, cmp.Or(options.PolicyTimeLimit, defaultPolicyTimeLimit))
	return l, err
}

// Rules lists the built-in rules and those of the user's policies, without
// compiling them. The repository may be nil.
func Rules(repository *render.Repository, policyFolders ...string) ([]Rule, error) {
	loaded, err := load(repository, policyFolders)
	if err != nil {
		return nil, err
	}
	return describe(loaded), nil
}

// Rules lists the linter's rules by id.
func (l *Linter) Rules() []Rule { return slices.Clone(l.rules) }

func load(repository *render.Repository, folders []string) (*engine.Policies, error) {
	files, err := readFolders(folders)
	if err == nil && repository != nil {
		var configured map[string][]byte
		configured, err = repository.PolicyFiles()
		// A folder that is both configured and named is loaded once.
		for name := range configured {
			relative, _ := filepath.Rel(realPath("."), filepath.Join(repository.Root(), name))
			delete(files, filepath.ToSlash(relative))
			delete(files, filepath.ToSlash(filepath.Join(repository.Root(), name)))
		}
		maps.Copy(files, configured)
	}
	if err != nil {
		return nil, err
	}
	return engine.Load(files, false)
}

func realPath(name string) string {
	absolute, _ := filepath.Abs(name)
	resolved, _ := filepath.EvalSymlinks(absolute)
	return cmp.Or(resolved, absolute)
}

// readFolders follows no link, since a folder of policies may be in the repository.
func readFolders(folders []string) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, folder := range folders {
		modules := 0
		// The separator makes the walk enter a folder that is a symbolic link.
		root := filepath.Clean(folder)
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			root += string(filepath.Separator)
		}
		err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && slices.Contains([]string{".rego", ".json", ".yaml"}, filepath.Ext(name)) {
				files[filepath.ToSlash(name)], err = os.ReadFile(name) // The user named the folder.
				if filepath.Ext(name) == ".rego" {
					modules++
				}
			}
			return err
		})
		if err == nil && modules == 0 {
			err = fmt.Errorf("%s holds no .rego file", folder)
		}
		if err != nil {
			return nil, fmt.Errorf("read the policies: %w", err)
		}
	}
	return files, nil
}

func describe(loaded *engine.Policies) []Rule {
	rules := make([]Rule, len(loaded.Rules))
	for i, rule := range loaded.Rules {
		rules[i] = Rule{ID: rule.ID, Severity: Severity(rule.Severity), Title: rule.Title, Why: rule.Why, Fix: rule.Fix, NeedsBase: rule.NeedsBase}
		if example, err := policies.Files.ReadFile(rule.ID + "/example.txtar"); err == nil {
			rules[i].Example = string(example)
		}
	}
	return rules
}

func (l *Linter) rule(id string) (Rule, bool) {
	i := slices.IndexFunc(l.rules, func(rule Rule) bool { return rule.ID == id })
	if i < 0 {
		return Rule{}, false
	}
	return l.rules[i], true
}

// NearestRule returns the id among rules that is most like id.
func NearestRule(id string, rules []Rule) string {
	ids := make([]string, len(rules))
	for i, rule := range rules {
		if ids[i] = rule.ID; filepath.Base(rule.ID) == id {
			return rule.ID
		}
	}
	meant, _ := nearest.Name(id, ids)
	return meant
}

func (l *Linter) checkRuleIDs() error {
	check := func(id string, at ...any) error {
		if _, known := l.rule(id); known {
			return nil
		}
		return l.config.Errorf(at, "unknown rule %q; the nearest is %q", id, NearestRule(id, l.rules))
	}
	for _, id := range data.Keys(l.config.Rules) {
		if err := check(id, "rules", id); err != nil {
			return err
		}
	}
	for i, ignore := range l.config.Ignore {
		if err := check(ignore.Rule, "ignore", i, "rule"); err != nil {
			return err
		}
	}
	return nil
}

// Inputs returns what policies get for a result, as decoded JSON: one value for
// each cluster that has something from the result's paths, and one for the files.
func Inputs(result *render.Result) []any {
	var inputs []any
	for _, cluster := range result.Clusters {
		if slices.ContainsFunc(cluster.Ordered, result.FromPaths) {
			inputs = append(inputs, engine.Plain(cluster))
		}
	}
	return append(inputs, engine.Plain(&facts.Cluster{Files: result.Files}))
}

// TestResult is the outcome of one Rego test.
type TestResult struct {
	Name, File string
	Line       int
	Passed     bool
	// Output is what the test printed, or its error.
	Output string
}

// TestPolicies runs the Rego tests in folders, with the built-in rules, helpers and functions at hand.
func TestPolicies(ctx context.Context, folders ...string) ([]TestResult, error) {
	files, err := readFolders(folders)
	if err != nil {
		return nil, err
	}
	loaded, err := engine.Load(files, true)
	if err != nil {
		return nil, err
	}
	outcomes, err := loaded.Test(ctx, false, defaultPolicyTimeLimit)
	results := make([]TestResult, len(outcomes))
	for i, outcome := range outcomes {
		results[i] = TestResult(outcome)
	}
	slices.SortFunc(results, func(a, b TestResult) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return results, err
}
