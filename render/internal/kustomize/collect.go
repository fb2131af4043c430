package kustomize

import (
	"errors"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	kresource "sigs.k8s.io/kustomize/api/resource"

	"renderlint/internal/data"
	"renderlint/internal/yamlnode"
	"renderlint/render/facts"
	"renderlint/render/internal/kube"
	"renderlint/render/internal/output"
	"renderlint/render/internal/sops"
)

const originAnnotation = "config.kubernetes.io/origin"

var (
	hashSuffix = regexp.MustCompile(`-[2456789bcdfghkmt]{10}$`)
	errOddKey  = errors.New("an object has a key that is repeated or not a string")
)

func (p *plan) collect(built []*kresource.Resource) error {
	p.out.Patches = make([]facts.Patch, len(p.patches))
	for i, made := range p.patches {
		p.out.Patches[i] = made.fact
		p.out.Patches[i].Traced = made.fact.Traced && !p.blind
	}
	for _, one := range built {
		var file place
		var generatedIn *layer
		// A patch can replace the annotations, and the origin with them.
		if origin, err := one.GetOrigin(); err == nil && origin != nil {
			file, _ = p.parse(path.Join(p.top.absolute(), filepath.ToSlash(origin.Path+origin.ConfiguredIn)))
			if origin.ConfiguredIn != "" {
				generatedIn = p.layers[file.dir()]
			}
		}
		if err := p.addItem(one, file, generatedIn); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) addItem(one *kresource.Resource, file place, generatedIn *layer) error {
	if yamlnode.OddKey(one.YNode()) != nil {
		return errOddKey
	}
	manifest := yamlnode.Decode(one.YNode()).(data.Map)
	selected := p.takeMarks(manifest)
	if file.name == "" {
		file = p.searchOrigin(manifest)
	}
	var written *yamlnode.Node
	if generatedIn == nil && (len(selected) > 0 || output.NeedsWritten(manifest)) {
		_, written = yamlnode.FindObject(p.parsed(file), data.String(manifest, "kind"), kube.Namespace(manifest), kube.Name(manifest))
	}
	item := p.newItem(manifest, file, written, selected)
	if inflated, found := p.inflated[file]; found {
		item.Origin, item.Random = inflated.Origin, inflated.Random
	} else if generatedIn != nil {
		item.Origin = p.generatedOrigin(manifest, generatedIn)
	}
	item.Origin.Swept = p.swept[file]
	item.Effects = p.replay(manifest, written, selected)
	for _, index := range selected {
		p.out.Patches[index].Matches = true
	}
	p.out.Items = append(p.out.Items, item)
	return nil
}

func (p *plan) newItem(manifest data.Map, file place, written *yamlnode.Node, selected []int) output.Item {
	origin := p.origin(file)
	var document data.Map
	if written != nil && output.NeedsWritten(manifest) {
		document, _ = yamlnode.Decode(written).(data.Map)
	}
	item := output.NewItem(manifest, origin, document)
	for _, index := range selected {
		// The sops block can come from a patch that was not decrypted.
		if made := p.patches[index]; made.encrypted && item.Encrypted != nil && !sops.IsEncrypted(document) {
			item.Encrypted.File, item.Encrypted.Via, item.Encrypted.At = made.fact.Body.File, made.fact.Field, made.fact.At
		}
	}
	return item
}

// parsed is documents, remembered for the many objects of one file.
func (p *plan) parsed(file place) []*yamlnode.Node {
	if p.lastParsed.file != file || p.lastParsed.documents == nil {
		p.lastParsed.file, p.lastParsed.documents = file, p.documents(file)
	}
	return p.lastParsed.documents
}

// takeMarks removes our annotations, and returns the patches that left a mark.
func (p *plan) takeMarks(manifest data.Map) (selected []int) {
	metadata := data.MapAt(manifest, "metadata")
	annotations := data.MapAt(metadata, "annotations")
	for key := range annotations {
		if number, isMark := strings.CutPrefix(key, markPrefix); isMark {
			if index, err := strconv.Atoi(number); err == nil && index >= 0 && index < len(p.patches) {
				selected = append(selected, index)
			}
			delete(annotations, key)
		}
	}
	if !p.wantsOrigins {
		delete(annotations, originAnnotation)
	}
	if len(annotations) == 0 {
		delete(metadata, "annotations")
	}
	slices.Sort(selected)
	return selected
}

func (p *plan) searchOrigin(manifest data.Map) place {
	for _, file := range p.resources {
		_, node := yamlnode.FindObject(p.documents(file.place), data.String(manifest, "kind"), "", kube.Name(manifest))
		if node != nil && strings.Contains(kube.Name(manifest), yamlnode.Scalar(node, "metadata", "name")) {
			return file.place
		}
	}
	return place{0, FileIn(p.mounts[0], p.top.name)}
}

// generatedOrigin finds the entry that made an object, and those that merged into it.
func (p *plan) generatedOrigin(manifest data.Map, in *layer) facts.Origin {
	origin := facts.Origin{Ref: in.at(), Generated: true, Inputs: map[string]facts.Ref{}}
	name, listedName := kube.Name(manifest), ""
	for _, made := range p.generators {
		if made.layer == in && made.kind == manifest["kind"] && strings.Contains(name, made.name) && len(made.name) >= len(listedName) {
			origin.Ref, listedName = made.at, made.name
		}
	}
	for _, made := range p.generators {
		if made.kind == manifest["kind"] && made.name == listedName && (made.layer == in || made.merges) {
			maps.Copy(origin.Inputs, made.inputs)
		}
	}
	origin.Hashed = hashSuffix.MatchString(name) && !strings.HasSuffix(name, listedName)
	if origin.Hashed {
		origin.Configurations = in.configurations
	}
	return origin
}
