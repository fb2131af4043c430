package kustomize

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"renderlint/internal/yamlnode"
	"renderlint/render/facts"
	"renderlint/render/internal/output"
	"renderlint/render/internal/tree"
)

// maxVisits bounds a tree of kustomizations that include each other many times over.
const maxVisits = 20_000

// entryID identifies an entry of a kustomization from one attempt to the next.
type entryID string

func idOf(at facts.Ref) entryID { return entryID(fmt.Sprint(at.Object, at.File, at.Path)) }

// plan is one attempt at a build.
type plan struct {
	*workspace
	builder *Builder
	request Request
	options attempt
	out     output.Output

	top    place
	layers map[place]*layer
	visits int
	// marked lists the files that marks refer to.
	marked    []place
	resources []resource
	swept     map[place]bool
	patches   []*patch
	// patchEntries counts the entries that patches came from.
	patchEntries int
	generators   []generator
	// inflated has the items of Helm and KSOPS, by the file invented for each.
	inflated    map[place]output.Item
	parsedFiles map[place][]*yamlnode.Node

	// volatile is set if the result depends on more than the files.
	volatile     bool
	customSchema bool
	wantsOrigins bool
	// blind is set if something in the build can wipe the marks of patches.
	blind bool
	// shortened is set if a short cut was taken. versions has what was set aside, by its mark.
	shortened     bool
	versions      map[string][]any
	readsVersions bool
}

// attempt says what to leave out of a plan.
type attempt struct {
	dropped map[entryID]bool
	// unmarked builds the patches as they are written.
	unmarked bool
	// keepDeleted turns patches that delete an object into marks.
	keepDeleted bool
	// patchLimit, if not negative, is how many patches run.
	patchLimit int
	// literal takes no short cut.
	literal bool
}

// layer is one kustomization.
type layer struct {
	dir place
	// file is its origin; for a generated one it is "".
	file string
	k    types.Kustomization
	// inherited describes the layers above.
	inherited
	listedAt facts.Ref
	// listed has the entries that planResources gave k.
	listed []listed
	// configurations are the origins of the files in that field.
	configurations []string
	busy           bool
	// weight counts the kustomizations that building it goes through.
	weight int
}

// listed is an entry as Kustomize gets it. file is what it is a copy of, or the zero place for a folder.
type listed struct{ entry, file place }

type inherited struct {
	throughBases bool
	transformed  bool
	namespace    string
}

func (l *layer) at(path ...any) facts.Ref {
	if l.file == "" {
		return l.listedAt
	}
	return facts.Ref{File: l.file, Path: path}
}

// resource is a file under resources.
type resource struct {
	place
	at facts.Ref
	// id tells swept files apart, which share their place of listing.
	id entryID
}

func (b *Builder) plan(files tree.FS, request Request, options attempt) *plan {
	p := &plan{
		workspace: newWorkspace(files), builder: b, request: request, options: options,
		top: place{0, request.Dir}, layers: map[place]*layer{}, swept: map[place]bool{},
		parsedFiles: map[place][]*yamlnode.Node{}, inflated: map[place]output.Item{}, versions: map[string][]any{},
	}
	for name, provided := range request.Provided {
		p.copies[place{0, name}], p.origins[place{0, name}] = provided.Text, provided.Origin
	}
	p.visit(p.top, request.At, inherited{})
	p.setVersionsAside()
	return p
}

// visit plans the kustomization in a folder, and reports whether it can be built.
func (p *plan) visit(dir place, listedAt facts.Ref, above inherited) bool {
	if known, seen := p.layers[dir]; seen {
		if known != nil && known.busy {
			p.out.Fail(facts.CauseCycle, listedAt, "%s includes itself through this entry", p.origin(dir))
			return false
		}
		if known != nil {
			p.visits += known.weight
		}
		return known != nil && p.withinLimit(listedAt)
	}
	visitsBefore := p.visits
	p.visits++
	l := &layer{dir: dir, inherited: above, listedAt: listedAt, busy: true}
	file, loaded := p.load(l)
	if !loaded || !p.withinLimit(listedAt) {
		p.layers[dir] = nil
		return false
	}
	p.layers[dir] = l
	isTop := dir == p.top
	if isTop {
		p.request.Edits.apply(&l.k, p.request.Flux)
		p.wantsOrigins = slices.Contains(l.k.BuildMetadata, types.OriginAnnotations)
	}
	l.transformed = l.transformed || l.k.Namespace+l.k.NamePrefix+l.k.NameSuffix != "" || len(l.k.Labels) > 0 ||
		len(l.k.CommonLabels)+len(l.k.CommonAnnotations) > 0 //nolint:staticcheck // Deprecated fields are alive.
	if l.k.Namespace != "" {
		l.namespace = l.k.Namespace
	}
	p.planResources(l)
	p.planGenerators(l)
	p.planHelmCharts(l)
	p.planPlugins(l)
	p.planComponents(l, isTop)
	p.planPatches(l, isTop)
	p.planOtherFiles(l)
	l.k.MetaData = &types.ObjectMeta{Name: "planned"} // so that it is not empty once entries are left out
	p.copies[file], _ = json.Marshal(l.k)
	l.busy, l.weight = false, p.visits-visitsBefore
	return true
}

func (p *plan) withinLimit(at facts.Ref) bool {
	if p.visits > maxVisits {
		p.out.Fail(facts.CauseLimit, at, "the build goes through more than %d kustomizations", maxVisits)
	}
	return p.visits <= maxVisits
}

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

// locate resolves an entry. It reports what is missing, and skips what is remote and not fetched.
func (p *plan) locate(l *layer, entry string, at facts.Ref, allowFolder bool) (found place, ok bool) {
	if p.options.dropped[idOf(at)] {
		return found, false
	}
	if IsRemote(entry) {
		return p.locateRemote(entry, at, allowFolder)
	}
	found = l.dir.join(entry)
	files := p.mounts[found.mount]
	switch {
	case entry == "":
		p.out.Fail(facts.CauseMissing, at, "the entry is empty")
	case facts.HasPlaceholder(entry):
		p.out.Skip(facts.SkipUnknown, at, "%s holds a variable that is not in Git; define it under external.variables", entry)
	case path.IsAbs(entry) || tree.Escapes(found.name):
		if p.request.Flux {
			p.out.Fail(facts.CauseMissing, at, "%s lies outside the source that Flux builds", entry)
		} else {
			p.out.Skip(facts.SkipUnsupported, at, "%s lies outside the root; pass a --root that holds it", entry)
		}
	case p.kind(found) == tree.File || (allowFolder && p.kind(found) == tree.Dir):
		return found, true
	case p.kind(found) == tree.Dir:
		p.out.Fail(facts.CauseMissing, at, "%s is a folder, where a file is needed", entry)
	case p.builder.InSubmodule != nil && p.builder.InSubmodule(p.origin(found)):
		p.volatile = true
		p.out.Skip(facts.SkipUnknown, at, "%s is in a Git submodule that is not checked out; run `git submodule update --init`", entry)
	default:
		p.out.Fail(facts.CauseMissing, at, "%s %s", strings.TrimPrefix(entry, "./"), tree.Explain(files, found.name))
	}
	return found, false
}

// locateYAML is locate for a file that Kustomize will parse.
func (p *plan) locateYAML(l *layer, entry string, at facts.Ref) (file place, ok bool) {
	if file, ok = p.locate(l, entry, at, false); ok {
		_, ok = p.readYAML(file, at)
	}
	return file, ok
}

func (p *plan) readYAML(file place, at facts.Ref) ([]byte, bool) {
	text, err := p.read(file)
	if err != nil {
		p.out.Fail(facts.CauseLimit, at, "%s cannot be read: %v", p.origin(file), err)
		return nil, false
	}
	if yamlnode.CheckLimits(text) != nil {
		p.out.Failures = append(p.out.Failures, *output.Malformed(p.origin(file), text))
		return nil, false
	}
	return text, true
}

// planOtherFiles checks the remaining fields that name files, since each could be a URL.
func (p *plan) planOtherFiles(l *layer) {
	keep := func(entry *string, path ...any) bool {
		file, ok := p.locateYAML(l, *entry, l.at(path...))
		if *entry = l.dir.entryFor(file); !ok {
			p.out.Lack(facts.GapChanges)
		} else if text, _ := p.read(file); bytes.Contains(text, []byte(versionsKey)) {
			p.readsVersions = true
		}
		return ok
	}
	l.k.Configurations = filter(l.k.Configurations, func(i int, entry *string) bool { return keep(entry, "configurations", i) })
	for _, entry := range l.k.Configurations {
		l.configurations = append(l.configurations, p.origin(l.dir.join(entry)))
	}
	l.k.Crds = filter(l.k.Crds, func(i int, entry *string) bool { return keep(entry, "crds", i) })
	l.k.Replacements = filter(l.k.Replacements, func(i int, entry *types.ReplacementField) bool {
		if p.out.Gaps != nil { // its source may be what is missing
			p.out.Lack(facts.GapChanges)
			return false
		}
		return entry.Path == "" || keep(&entry.Path, "replacements", i)
	})
	if schema, named := l.k.OpenAPI["path"]; named {
		if keep(&schema, "openapi", "path") {
			l.k.OpenAPI["path"] = schema
		} else {
			l.k.OpenAPI = nil
		}
	}
	p.customSchema = p.customSchema || len(l.k.OpenAPI) > 0
	if p.out.Gaps != nil {
		l.k.Vars, l.k.Replicas = nil, nil //nolint:staticcheck // Each fails if its object is missing.
	}
}

// filter keeps the entries for which keep, which may change them, returns true.
func filter[Entry any](entries []Entry, keep func(index int, entry *Entry) bool) []Entry {
	var kept []Entry
	for i, entry := range entries {
		if keep(i, &entry) {
			kept = append(kept, entry)
		}
	}
	return kept
}
