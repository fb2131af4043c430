package lint_test

import (
	"context"
	"fmt"

	"renderlint/lint"
	"renderlint/render"
)

func ExampleLinter_Check() {
	ctx := context.Background()
	repository, err := render.Open(render.Options{Root: "../fixtures/demo"})
	if err != nil {
		panic(err)
	}
	defer repository.Close()
	linter, err := lint.New(ctx, repository, lint.Options{Severity: lint.Warning})
	if err != nil {
		panic(err)
	}
	result, err := repository.Render(ctx, render.State{})
	if err != nil {
		panic(err)
	}
	report, err := linter.Check(ctx, result)
	if err != nil {
		panic(err)
	}
	for _, finding := range report.Findings {
		fmt.Printf("%s:%d %s\n", finding.File, finding.Line, finding.Rule)
	}
	// Output:
	// apps/staging/release-patch.yaml:4 helmrelease/incomplete
	// charts/shop/templates/externalsecret.yaml:14 template/unescaped-in-helm
	// charts/shop/templates/secret.yaml:6 secret/hook-secret
}
