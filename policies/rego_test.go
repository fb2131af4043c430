package policies_test

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/format"

	"renderlint/lint"
)

var update = flag.Bool("update", false, "format the Rego files")

// sources returns every Rego file of this folder, by path.
func sources(t *testing.T) map[string][]byte {
	t.Helper()
	texts := map[string][]byte{}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && path.Ext(name) == ".rego" {
			texts[name], err = os.ReadFile(name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

func TestRules(t *testing.T) {
	// The rules themselves are built in, so only their tests are handed over.
	dir := t.TempDir()
	for name, text := range sources(t) {
		if !strings.HasSuffix(name, "_test.rego") {
			continue
		}
		if err := os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	results, err := lint.TestPolicies(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	tested := map[string]bool{}
	for _, result := range results {
		file := strings.TrimPrefix(result.File, filepath.ToSlash(dir)+"/")
		if tested[path.Dir(file)] = true; !result.Passed {
			t.Errorf("%s:%d: %s fails\n%s", file, result.Line, strings.TrimPrefix(path.Ext(result.Name), "."), result.Output)
		}
	}
	rules, err := lint.Rules(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules {
		if !tested[rule.ID] {
			t.Errorf("%s has no test in rule_test.rego", rule.ID)
		}
	}
}

func TestRegoPassesTheStrictCheck(t *testing.T) {
	modules := map[string]*ast.Module{}
	for name, text := range sources(t) {
		module, err := ast.ParseModuleWithOpts(name, string(text), ast.ParserOptions{ProcessAnnotation: true})
		if err != nil {
			t.Fatal(err)
		}
		modules[name] = module
	}
	compiler := ast.NewCompiler().WithStrict(true).SetErrorLimit(0)
	compiler.Compile(modules)
	for _, err := range compiler.Errors {
		t.Error(err)
	}
}

func TestRegoIsFormatted(t *testing.T) {
	for name, text := range sources(t) {
		formatted, err := format.SourceWithOpts(name, text, format.Opts{RegoVersion: ast.RegoV1})
		if err == nil {
			// The formatter can garble a one-line else. Such output must never be written.
			_, err = ast.ParseModule(name+" as formatted", string(formatted))
		}
		switch {
		case err != nil:
			t.Error(err)
		case bytes.Equal(text, formatted):
		case *update:
			if err := os.WriteFile(name, formatted, 0o644); err != nil {
				t.Error(err)
			}
		default:
			t.Errorf("%s is not formatted; run go test ./policies -run Formatted -update", name)
		}
	}
}
