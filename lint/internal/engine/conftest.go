package engine

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"renderlint/internal/data"
	"renderlint/render/facts"
)

// conftestQuery gives the messages of each check, and then the exceptions, for one document.
func conftestQuery(rule Rule) string {
	var lists []string
	for _, name := range append(slices.Clone(rule.checks), "exception") {
		lists = append(lists, fmt.Sprintf("[m | m := %s.%s[_]]", rule.path, name))
	}
	return "[" + strings.Join(lists, ", ") + "] with data.conftest.file as input.file with input as input.document"
}

func (e *Engine) evaluateConftest(ctx context.Context, b batch, cluster *facts.Cluster) (findings []Finding, err error) {
	rule := b.rules[0]
	for _, unit := range cluster.Ordered {
		for _, object := range unit.Objects {
			if unit.Kind == facts.UnitExternal {
				break
			}
			file := object.Origin.Ref.File
			lists, err := e.run(ctx, b, valueOf(data.Map{"document": object.Manifest, "file": data.Map{"name": path.Base(file), "dir": path.Dir(file)}}).Value)
			if err != nil {
				return nil, err
			}
			var excepted []string
			for _, names := range data.List(lists, len(rule.checks)) {
				excepted = append(excepted, data.Strings(names)...)
			}
			for i, check := range rule.checks {
				kind, name, _ := strings.Cut(check, "_")
				if slices.Contains(excepted, name) {
					continue
				}
				for _, message := range data.List(lists, i) {
					findings = append(findings, Finding{
						Rule: rule.ID, Message: cmp.Or(data.Text(message), data.Text(message, "msg"), check), At: object.At("metadata", "name"),
						Severity: map[string]string{"warn": "warning"}[kind], Mendable: true,
					})
				}
			}
		}
	}
	return findings, nil
}
