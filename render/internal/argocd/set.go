package argocd

import (
	"errors"
	"fmt"
	"slices"

	"renderlint/internal/data"
	"renderlint/internal/yamlnode"
	"renderlint/render/facts"
	"renderlint/render/internal/kube"
	"renderlint/render/internal/output"
	"renderlint/render/internal/world"
)

// maxParameterSets bounds a matrix of large lists.
const maxParameterSets = 10_000

// applicationSet is one ApplicationSet being expanded.
type applicationSet struct {
	env     *world.Env
	unit    *world.Unit
	dialect dialect
	out     output.Output
}

// expandSet returns the Applications that an ApplicationSet generates.
func (f *Follower) expandSet(unit *world.Unit) *output.Output {
	set := &applicationSet{env: f.env, unit: unit, dialect: dialect{
		goTemplate: data.Bool(unit.Spec, "goTemplate"), options: data.Strings(unit.Spec, "goTemplateOptions"), helm: f.env.Helm,
	}}
	for i, generator := range data.List(unit.Spec, "generators") {
		at := output.Spec("generators", i)
		generated, err := set.generate(data.MapAt(generator), at)
		if err != nil {
			set.fail(at, err, false)
		}
		template := data.MapAt(unit.Spec, "template")
		for _, settings := range data.MapAt(generator) {
			template = data.Merge(template, withoutEmpty(data.MapAt(settings, "template")))
		}
		for _, parameters := range generated {
			if err := set.addApplication(template, parameters); err != nil {
				set.fail(output.Spec("template"), err, parameters.unknown)
				break
			}
		}
	}
	return &set.out
}

func (s *applicationSet) fail(at facts.Ref, err error, uncertain bool) {
	s.out.Lack(facts.GapObjects)
	if inField, ok := errors.AsType[*fieldError](err); ok {
		at = at.Field(inField.path...)
	}
	if uncertain {
		s.out.Skip(facts.SkipUnknown, at, "not expanded (%v), perhaps because a generator needs the outside world", err)
	} else {
		s.out.Fail(facts.CauseTemplate, at, "ApplicationSet %s generates nothing: %v", s.unit.Name, err)
	}
}

// withoutEmpty drops the fields of a generator's template that spec.template is to fill.
func withoutEmpty(mapping data.Map) data.Map {
	kept := data.Map{}
	for key, value := range mapping {
		if inner, isMap := value.(data.Map); isMap {
			kept[key] = withoutEmpty(inner)
		} else if value != nil && value != "" {
			kept[key] = value
		}
	}
	return kept
}

func (s *applicationSet) addApplication(template data.Map, from parameters) error {
	application, err := s.dialect.renderMap(template, from)
	if err != nil {
		return err
	}
	if text := data.String(s.unit.Spec, "templatePatch"); text != "" {
		patched, err := s.dialect.renderMap(data.Map{"templatePatch": text}, from)
		if err != nil {
			return fmt.Errorf("templatePatch: %s", err.Error()) // not wrapped: its path is not the template's
		}
		patches, err := yamlnode.Mappings([]byte(data.String(patched, "templatePatch")))
		if err != nil {
			return fmt.Errorf("templatePatch gives invalid YAML: %s", output.YAMLProblem(err.Error()))
		}
		if project := data.Get(application, "spec", "project"); len(patches) > 0 {
			application = data.With(data.MergePatch(application, patches[0]), project, "spec", "project")
		}
	}
	application["apiVersion"], application["kind"] = kube.GroupArgo+"/v1alpha1", "Application"
	if s.unit.Namespace != "" {
		application = data.With(application, s.unit.Namespace, "metadata", "namespace")
	}
	s.out.Items = append(s.out.Items, output.Item{Manifest: application, Origin: facts.Origin{Ref: output.Spec("template")}})
	return nil
}

// excuseMissing turns into skips the missing paths of an Application that was generated from default parameters.
func excuseMissing(out *output.Output) {
	out.Failures = slices.DeleteFunc(out.Failures, func(failure facts.Failure) bool {
		isOwn := failure.Cause == facts.CauseMissing && failure.At.File == ""
		if isOwn {
			out.Skip(facts.SkipUnknown, failure.At, "%s, but the merge generator may override that for every cluster", failure.Message)
		}
		return isOwn
	})
}
