package kustomize

import (
	"encoding/json"

	"sigs.k8s.io/kustomize/api/filters/patchjson6902"
	"sigs.k8s.io/kustomize/api/filters/patchstrategicmerge"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"renderlint/internal/data"
	"renderlint/internal/yamlnode"
	"renderlint/render/facts"
	"renderlint/render/internal/kube"
	"renderlint/render/internal/output"
)

// replay works out what each patch did to an object. The marks say which
// patches selected it; applying those to its document with Kustomize's own
// filters shows the state on both sides. That costs far less than a second
// build, and leaves out only what other transformers do in between.
func (p *plan) replay(manifest data.Map, written *yamlnode.Node, selected []int) []output.Effect {
	if len(selected) == 0 {
		return nil
	}
	state := kyaml.NewMapRNode(&map[string]string{"apiVersion": data.String(manifest, "apiVersion"), "kind": data.String(manifest, "kind")})
	if written != nil {
		state = kyaml.NewRNode(withoutAliases(written))
	}
	before := yamlnode.Decode(state.YNode())
	effects := make([]output.Effect, len(selected))
	for i, index := range selected {
		effects[i].Patch = index
		next := p.patches[index].applyTo(state)
		if next == nil {
			continue
		}
		after := yamlnode.Decode(next.YNode())
		for _, difference := range data.Diff(before, after) {
			if kube.IsSecret(manifest) {
				difference.Before, difference.After = kube.MaskStrings(difference.Before), kube.MaskStrings(difference.After)
			}
			effects[i].Changes = append(effects[i].Changes, facts.Change(difference))
		}
		state, before = next, after
	}
	return effects
}

// applyTo returns the patched copy of state, or nil.
func (made *patch) applyTo(state *kyaml.RNode) *kyaml.RNode {
	if made.node == nil {
		// One at a time, since an operation may be on a field that a transformer added.
		state = state.Copy()
		for _, operation := range made.operations {
			text, _ := json.Marshal([]any{operation})
			_, _ = patchjson6902.Filter{Patch: string(text)}.Filter([]*kyaml.RNode{state})
		}
		return state
	}
	// The identity in a patch selects, and changes nothing.
	merge := withField(withField(made.node, "apiVersion", yamlnode.Child(state.YNode(), "apiVersion")), "kind", yamlnode.Child(state.YNode(), "kind"))
	merge = withField(merge, "metadata", withField(withField(yamlnode.Child(merge, "metadata"), "name", nil), "namespace", nil))
	merged, err := patchstrategicmerge.Filter{Patch: kyaml.NewRNode(withoutAliases(merge))}.Filter([]*kyaml.RNode{state.Copy()})
	if err != nil || len(merged) != 1 {
		return nil
	}
	return merged[0]
}

// StrategicMerge returns manifest with a strategic merge applied, or unchanged if that fails.
func StrategicMerge(manifest, merge data.Map) data.Map {
	state, stateErr := kyaml.FromMap(manifest)
	node, mergeErr := kyaml.FromMap(merge)
	if stateErr != nil || mergeErr != nil {
		return manifest
	}
	loadSchema()
	kube.SchemaLock.RLock()
	defer kube.SchemaLock.RUnlock()
	if merged := (&patch{node: node.YNode()}).applyTo(state); merged != nil {
		return yamlnode.Decode(merged.YNode()).(data.Map)
	}
	return manifest
}
