package kustomize

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"sort"
	"strings"

	"renderlint/internal/data"
	"renderlint/internal/yamlnode"
	"renderlint/render/facts"
	"renderlint/render/internal/kube"
	"renderlint/render/internal/output"
	"renderlint/render/internal/sops"
	"renderlint/render/internal/tree"
)

const duplicateMessage = "may not add resource with an already registered id: "

var (
	duplicateID   = regexp.MustCompile(duplicateMessage + `([^\s'"]+)`)
	unmatchedID   = regexp.MustCompile(`failed to find unique target for patch ([^\s'"\\]+)`)
	innerFolder   = regexp.MustCompile(`recursed accumulation of path '([^']+)'`)
	wrapping      = regexp.MustCompile(`^(?s).*(recursed accumulation of path '[^']+'|accumulating (resources|components)|accumulateDirectory): "?`)
	quotedContent = regexp.MustCompile("(?s) with config: `.*`|literal sources? .*| in object .*|(map)?\\[.{40,}|\\{\".*|: \\[patch: .*")
	mountedPath   = regexp.MustCompile(`/` + mountPrefix + `\d+/`)
)

// explainsItself reports whether an error plainly has nothing to do with the marks.
func (p *plan) explainsItself(err error) bool {
	return duplicateID.MatchString(err.Error()) || unmatchedID.MatchString(err.Error())
}

// diagnose finds the entry behind an error, notes the failure in found and drops
// the entry from later attempts. It reports whether another attempt makes sense.
func (p *plan) diagnose(files tree.FS, err error, found *output.Output) bool {
	if match := unmatchedID.FindStringSubmatch(err.Error()); match != nil && p.blameUnmatched(match[1], err, found) {
		return true
	}
	if p.blameFiles(found) || p.blameDuplicate(err, found) || p.blamePatch(files, err, found) {
		return true
	}
	at := p.layers[p.top].at()
	if l := p.innermostLayer(err); l != nil {
		at = l.at()
	}
	message := describeError(err)
	for _, made := range p.generators {
		if made.merges && strings.Contains(err.Error(), "cannot merge or replace") && strings.Contains(err.Error(), `"`+made.name+`"`) {
			at, message = made.at, fmt.Sprintf("there is no %s %s to merge into or replace", made.kind, made.name)
		}
	}
	p.report(found, facts.Failure{Cause: facts.CauseBuild, At: at, Message: "Kustomize fails: " + message})
	return false
}

// report notes a failure, unless an object that is known to be missing may be its cause.
func (p *plan) report(found *output.Output, failure facts.Failure) {
	switch {
	case !slices.Contains(p.out.Gaps, facts.GapObjects):
		found.Failures = append(found.Failures, failure)
	case failure.Cause == facts.CauseBuild && len(found.Failures)+len(p.out.Failures) == 0:
		found.Skip(facts.SkipUnknown, failure.At, "not built, perhaps because a part is unavailable (%s)", failure.Message)
	}
}

func (p *plan) innermostLayer(err error) *layer {
	matches := innerFolder.FindAllStringSubmatch(err.Error(), -1)
	if len(matches) == 0 {
		return p.layers[p.top]
	}
	dir, _ := p.parse(matches[len(matches)-1][1])
	return p.layers[dir]
}

// describeError keeps the last cause of a Kustomize error, without the objects and literals that it quotes.
func describeError(err error) string {
	message := quotedContent.ReplaceAllString(wrapping.ReplaceAllString(err.Error(), ""), "")
	return strings.Trim(strings.Join(strings.Fields(mountedPath.ReplaceAllString(message, "")), " "), `":\`)
}

// blameFiles drops every resource file that Kustomize cannot read.
func (p *plan) blameFiles(found *output.Output) (blamed bool) {
	for _, file := range p.resources {
		text, err := p.read(file.place)
		if err != nil {
			continue
		}
		failure := output.Malformed(p.origin(file.place), text)
		if failure == nil {
			failure = p.notAnObject(file, text)
		}
		if failure != nil {
			failure.Related = []facts.Ref{file.at}
			found.Failures = append(found.Failures, *failure)
			p.options.dropped[file.id], blamed = true, true
		}
	}
	return blamed
}

func (p *plan) notAnObject(file resource, text []byte) *facts.Failure {
	err := parseResources(text)
	if err == nil {
		return nil
	}
	failure := &facts.Failure{Cause: facts.CauseNotObject, At: facts.Ref{File: p.origin(file.place), Line: 1}}
	problem := describeError(err)
	for _, document := range p.documents(file.place) {
		if yamlnode.Scalar(document, "kind") == "" {
			failure.At.Line, problem = document.Line, "it has no kind"
			break
		}
		if yamlnode.Scalar(document, "metadata", "name") == "" && !strings.HasSuffix(yamlnode.Scalar(document, "kind"), "List") {
			failure.At.Line, problem = document.Line, "it has no metadata.name"
			break
		}
	}
	failure.Message = "this is no Kubernetes object (" + problem + "), but it is listed under resources"
	if p.swept[file.place] {
		failure.Message = "this is no Kubernetes object (" + problem + "), but Flux applies every YAML file below a path with no kustomization.yaml"
		if base := path.Base(file.name); base == sops.ConfigName || strings.Contains("/"+file.name, "/.github/") {
			failure.Message += "; a custom ignore pattern has turned off the defaults that leave this file out"
		}
	}
	return failure
}

func parseResources(text []byte) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	_, err = resourceFactory.SliceFromBytes(text)
	return err
}

// writtenObject is a document of a resource file.
type writtenObject struct {
	file     resource
	at       facts.Ref
	manifest data.Map
}

func (p *plan) writtenObjects() []writtenObject {
	var objects []writtenObject
	for _, file := range p.resources {
		for i, document := range p.documents(file.place) {
			if manifest, isMap := yamlnode.Decode(document).(data.Map); isMap {
				objects = append(objects, writtenObject{file, facts.Ref{File: p.origin(file.place), Path: []any{yamlnode.DocumentStep(i)}}, manifest})
			}
		}
	}
	return objects
}

// splitID reads Kind.version.group/name.namespace. The name may hold dots.
func splitID(id string) (kind, name string) {
	kind, _, _ = strings.Cut(id, ".")
	_, rest, _ := strings.Cut(id, "/")
	return kind, rest[:max(strings.LastIndex(rest, "."), 0)]
}

func (p *plan) blameDuplicate(err error, found *output.Output) bool {
	match := duplicateID.FindStringSubmatch(err.Error())
	if match == nil && !strings.Contains(err.Error(), "produces ID conflict") {
		return false
	}
	objects := p.writtenObjects()
	var twins []writtenObject
	for i, object := range objects {
		kind, name := data.String(object.manifest, "kind"), kube.Name(object.manifest)
		if match != nil {
			kind, name = splitID(match[1])
		}
		twins = slices.DeleteFunc(slices.Clone(objects[i:]), func(other writtenObject) bool {
			return other.manifest["kind"] != kind || kube.Name(other.manifest) != name ||
				(match == nil && !strings.Contains(err.Error(), `"name":"`+name+`"`))
		})
		if len(twins) > 1 || match != nil {
			break
		}
	}
	if len(twins) < 2 {
		return p.blameRepeatedFolder(match, err, found)
	}
	first, second := pickTwins(twins)
	found.Failures = append(found.Failures, facts.Failure{
		Cause: facts.CauseDuplicate, At: second.at, Related: []facts.Ref{first.at, second.file.at},
		Fragment: kube.IsReleaseFragment(second.manifest),
		Message:  fmt.Sprintf("%s %s is already defined in %s", second.manifest["kind"], kube.Name(second.manifest), first.at.File),
	})
	if last := &found.Failures[len(found.Failures)-1]; first.file.place == second.file.place && first.file.id != second.file.id {
		last.At, last.Message = second.file.at, first.at.File+" is listed twice in one build"
	}
	p.options.dropped[second.file.id] = true
	return true
}

// pickTwins prefers a pair in one namespace, and blames a fragment before a whole object.
func pickTwins(twins []writtenObject) (first, second writtenObject) {
	first, second = twins[0], twins[1]
	for i, later := range twins {
		if j := slices.IndexFunc(twins[:i], func(t writtenObject) bool { return kube.Namespace(t.manifest) == kube.Namespace(later.manifest) }); j >= 0 {
			first, second = twins[j], later
			break
		}
	}
	if kube.IsReleaseFragment(first.manifest) && !kube.IsReleaseFragment(second.manifest) {
		return second, first
	}
	return first, second
}

var mergedFolder = regexp.MustCompile(`recursed merging from path '([^']+)'`)

// blameRepeatedFolder handles a duplicate that no two documents explain, as when one base is included twice.
func (p *plan) blameRepeatedFolder(id []string, err error, found *output.Output) bool {
	folder := mergedFolder.FindStringSubmatch(err.Error())
	if id == nil || folder == nil {
		return false
	}
	dir, _ := p.parse(folder[1])
	for _, entry := range slices.Backward(p.resources) {
		if entry.place == dir {
			kind, name := splitID(id[1])
			found.Fail(facts.CauseDuplicate, entry.at, "%s brings in %s %s a second time", p.origin(dir), kind, name)
			p.options.dropped[entry.id] = true
			return true
		}
	}
	return false
}

// blameUnmatched handles a patch with no target whose identity matches no object.
func (p *plan) blameUnmatched(id string, err error, found *output.Output) bool {
	kind, name := splitID(id)
	inLayer := p.innermostLayer(err)
	var culprit *patch
	for _, made := range p.patches {
		if made.node != nil && made.fact.Target == nil && yamlnode.Scalar(made.node, "kind") == kind &&
			yamlnode.Scalar(made.node, "metadata", "name") == name && (culprit == nil || made.layer == inLayer && culprit.layer != inLayer) {
			culprit = made
		}
	}
	if culprit == nil {
		return false
	}
	p.options.dropped[idOf(culprit.fact.At)+idOf(culprit.fact.Body)] = true
	if strings.Contains(err.Error(), "multiple matches") {
		found.Fail(facts.CausePatch, culprit.fact.Body, "the patch matches more than one %s %s; give it a target", kind, name)
		return true
	}
	wanted := yamlnode.Decode(culprit.node).(data.Map)
	failure := facts.Failure{Cause: facts.CausePatch, At: culprit.fact.Body, Related: []facts.Ref{culprit.fact.At},
		Message: fmt.Sprintf("the patch has no target, and the build has no %s %s", kind, name)}
	if sops.HasEncryptedIdentity(wanted) {
		failure.Message = "the patch has no target, and its kind or name is encrypted"
	}
	for _, object := range p.writtenObjects() {
		if field := soleDifference(wanted, object.manifest); field != nil {
			failure.At, failure.Related = culprit.fact.Body.Field(field...), []facts.Ref{culprit.fact.At, object.at.Field(field...)}
			failure.Message = fmt.Sprintf("the patch matches no object: its %s is %s, but %s %s has %s", data.Dotted(field),
				cmp.Or(data.Text(wanted, field...), "missing"), kind, name, cmp.Or(data.Text(object.manifest, field...), "none"))
			break
		}
	}
	p.report(found, failure)
	return true
}

// soleDifference returns the identity field in which a patch differs from an object of its kind and name.
func soleDifference(wanted, object data.Map) data.Path {
	if wanted["kind"] != object["kind"] || kube.Name(wanted) != kube.Name(object) {
		return nil
	}
	for _, field := range []data.Path{{"apiVersion"}, {"metadata", "namespace"}} {
		if data.Text(wanted, field...) != data.Text(object, field...) {
			return field
		}
	}
	return nil
}

// blamePatch finds by bisection the first patch with which the error appears.
func (p *plan) blamePatch(files tree.FS, err error, found *output.Output) bool {
	want := inventedName.ReplaceAllString(err.Error(), "")
	count := sort.Search(p.patchEntries+1, func(limit int) bool {
		options := p.options
		options.patchLimit = limit
		again := p.builder.plan(files, p.request, options).run()
		return again != nil && inventedName.ReplaceAllString(again.Error(), "") == want
	})
	index := slices.IndexFunc(p.patches, func(made *patch) bool { return made.ordinal == count-1 })
	if index < 0 {
		return false
	}
	culprit := p.patches[index]
	p.options.dropped[idOf(culprit.fact.At)] = true
	failure := facts.Failure{Cause: facts.CausePatch, At: culprit.fact.Body, Related: []facts.Ref{culprit.fact.At},
		Message: "the patch cannot be applied: " + strings.TrimSuffix(inventedName.ReplaceAllString(describeError(err), ""), " from [path: \"\"]")}
	for i, operation := range culprit.operations {
		if pointer := data.String(operation, "path"); pointer != "" && strings.Contains(err.Error(), pointer) {
			failure.At = culprit.fact.Body.Field(i)
			break
		}
	}
	if text, readErr := p.read(culprit.file); culprit.file.name != "" && readErr == nil {
		if malformed := output.Malformed(culprit.fact.Body.File, text); malformed != nil {
			failure = *malformed
		}
	}
	found.Failures = append(found.Failures, failure)
	return true
}

var inventedName = regexp.MustCompile(`(\./)?\.renderlint-\d+\.yaml`)
