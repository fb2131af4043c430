package kustomize

import (
	"fmt"
	"regexp"

	"sigs.k8s.io/yaml"

	"renderlint/internal/yamlnode"
	"renderlint/render/facts"
	"renderlint/render/internal/output"
	"renderlint/render/internal/tree"
)

var (
	unknownField = regexp.MustCompile(`unknown field "([^"]+)"`)
	wrongType    = regexp.MustCompile(`cannot unmarshal (\w+) into Go struct field [^. ]*\.(\w+)`)
)

// load reads a layer's file, or generates it, and returns its place.
func (p *plan) load(l *layer) (place, bool) {
	name := FileIn(p.mounts[l.dir.mount], l.dir.name)
	isFluxTop := p.request.Flux && l.dir == p.top
	if name == "" {
		if !isFluxTop {
			p.out.Fail(facts.CauseMissing, l.listedAt, "the folder %s has no kustomization.yaml", p.origin(l.dir))
		} else {
			l.k.Resources = Scan(p.mounts[0], l.dir.name)
		}
		return l.dir.join("kustomization.yaml"), isFluxTop
	}
	file := place{l.dir.mount, name}
	l.file = p.origin(file)
	text, err := p.read(file)
	if err == nil {
		err = yamlnode.CheckLimits(text)
	}
	switch {
	case err != nil:
	case isFluxTop:
		err = yaml.Unmarshal(text, &l.k) // Flux rewrites this file and drops fields that it does not know
	default:
		if err = l.k.Unmarshal(text); err == nil && l.dir != p.top {
			err = l.k.CheckEmpty()
		}
	}
	if err != nil {
		p.out.Failures = append(p.out.Failures, invalidKustomization(l.file, text, err))
	}
	return file, err == nil
}

func invalidKustomization(file string, text []byte, err error) facts.Failure {
	if malformed := output.Malformed(file, text); malformed != nil {
		return *malformed
	}
	failure := facts.Failure{Cause: facts.CauseSyntax, At: facts.Ref{File: file, Line: 1}, Message: err.Error()}
	if match := unknownField.FindStringSubmatch(err.Error()); match != nil {
		failure.At = facts.Ref{File: file, Text: match[1] + ":"}
		failure.Message = "a kustomization has no field " + match[1]
	} else if match := wrongType.FindStringSubmatch(err.Error()); match != nil {
		failure.At = facts.Ref{File: file, Path: []any{match[2]}}
		failure.Message = fmt.Sprintf("%s holds a value of the wrong type (%s)", match[2], match[1])
	}
	return failure
}

// Scan lists what Flux puts into a generated kustomization: each subfolder that
// has one of its own, and every other YAML file.
func Scan(files tree.FS, dir string) []string {
	var entries []string
	tree.Walk(files, dir, func(name string, entry tree.Entry) bool {
		whole := entry.Kind == tree.Dir && FileIn(files, name) != ""
		if whole || (entry.Kind == tree.File && tree.IsYAML(name)) {
			entries = append(entries, "./"+tree.Below(name, dir))
		}
		return !whole
	})
	return entries
}
