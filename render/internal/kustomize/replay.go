package kustomize

import (
	"encoding/json"
	"strings"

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
	state := data.Map{"apiVersion": manifest["apiVersion"], "kind": manifest["kind"]}
	if written != nil {
		state = yamlnode.Decode(written).(data.Map)
	}
	effects := make([]output.Effect, len(selected))
	for i, index := range selected {
		effects[i].Patch = index
		after := p.patches[index].applyTo(state)
		for _, difference := range data.Diff(state, after) {
			if kube.IsSecret(manifest) {
				difference.Before, difference.After = kube.MaskStrings(difference.Before), kube.MaskStrings(difference.After)
			}
			effects[i].Changes = append(effects[i].Changes, facts.Change(difference))
		}
		state = after
	}
	return effects
}

// applyTo returns the patched state, or state itself if the patch does not apply.
func (made *patch) applyTo(state data.Map) data.Map {
	if made.node != nil {
		return mergeInto(state, yamlnode.Decode(made.node).(data.Map), len(made.fact.Directives) > 0)
	}
	node, err := kyaml.FromMap(state)
	if err != nil {
		return state
	}
	// One at a time, since an operation may be on a field that a transformer added.
	for _, operation := range made.operations {
		text, _ := json.Marshal([]any{operation})
		_, _ = patchjson6902.Filter{Patch: string(text)}.Filter([]*kyaml.RNode{node})
	}
	return decoded(node, state)
}

func mergeInto(state, merge data.Map, hasDirectives bool) data.Map {
	// The identity in a patch selects, and changes nothing.
	merge = data.Merge(merge, data.Map{"apiVersion": state["apiVersion"], "kind": state["kind"]})
	merge["metadata"] = data.Merge(nil, data.Without(data.MapAt(merge, "metadata"), "name", "namespace"))
	// With no schema and no directive, a strategic merge is a JSON merge patch, which needs no YAML nodes.
	if group := kube.Group(state); !hasDirectives && strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io") {
		return data.MergePatch(state, merge)
	}
	target, targetErr := kyaml.FromMap(state)
	change, changeErr := kyaml.FromMap(merge)
	if targetErr != nil || changeErr != nil {
		return state
	}
	merged, err := patchstrategicmerge.Filter{Patch: change}.Filter([]*kyaml.RNode{target})
	if err != nil || len(merged) != 1 {
		return state
	}
	return decoded(merged[0], state)
}

func decoded(node *kyaml.RNode, fallback data.Map) data.Map {
	if mapping, isMap := yamlnode.Decode(node.YNode()).(data.Map); isMap {
		return mapping
	}
	return fallback
}

// StrategicMerge returns manifest with a strategic merge applied, or unchanged if that fails.
func StrategicMerge(manifest, merge data.Map) data.Map {
	loadSchema()
	kube.SchemaLock.RLock()
	defer kube.SchemaLock.RUnlock()
	return mergeInto(manifest, merge, true)
}
