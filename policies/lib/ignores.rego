# What Argo CD's ignoreDifferences and Flux's spec.ignore hide.
package renderlint.lib.ignores

import data.renderlint.lib.kube

# Each entry has its unit ("" for all of Argo CD's), its place, a selector, and its pointers with their places.
entries contains entry if {
	some unit in input.units
	some i, written in unit.spec.ignoreDifferences
	entry := argo_entry(unit.id, kube.below(unit.at, ["spec", "ignoreDifferences", i]), written)
}

entries contains entry if {
	some id in input.kinds.ConfigMap
	input.objects[id].name == "argocd-cm"
	settings := input.objects[id]
	some key, text in settings.manifest.data
	[_, group, kind] := regex.find_all_string_submatch_n(`^resource\.customizations\.ignoreDifferences\.(?:(.*)_)?(\w+)$`, key, 1)[0]
	selector := object.get({"all": {"group": "*", "kind": "*"}}, kind, {"group": group, "kind": kind})
	entry := argo_entry("", kube.at(settings.id, ["data", key]), object.union(yaml.unmarshal(text), selector))
}

entries contains entry if {
	some unit in input.units
	unit.kind == "Kustomization"
	some i, written in unit.spec.ignore
	at := kube.below(unit.at, ["spec", "ignore", i])
	entry := {
		"unit": unit.id, "at": at, "argo": false,
		"selector": object.union({"group": "*", "kind": "*"}, object.get(written, "target", {})),
		"pointers": {pointer: kube.below(at, ["paths", first(written.paths, pointer)]) | some pointer in written.paths},
	}
}

first(list, item) := min({i | some i, one in list; one == item})

argo_entry(unit, at, written) := {
	"unit": unit, "at": at, "argo": true,
	"selector": object.filter(written, ["group", "kind", "name", "namespace"]),
	"pointers": object.union(
		{as_pointer(path): kube.below(at, ["jqPathExpressions", first(written.jqPathExpressions, path)]) |
			some path in written.jqPathExpressions
		},
		{pointer: kube.below(at, ["jsonPointers", first(written.jsonPointers, pointer)]) | some pointer in written.jsonPointers},
	),
}

# A plain jq path as a JSON pointer. Any other expression is undefined.
as_pointer(path) := concat("", [sprintf("/%s%s", [step[1], step[2]]) | some step in steps]) if {
	steps := regex.find_all_string_submatch_n(`\.(\w+)|\.?\[?"([^"]+)"\]?`, path, -1)
	concat("", [step[0] | some step in steps]) == path
}

# Whether an entry is meant for an object, if only by kind and name.
names(entry, id) if {
	found := input.objects[id]
	applies(entry, found)
	glob.match(entry.selector.kind, null, found.kind)
	every field in ["name", "namespace"] {
		fits(entry.argo, object.get(entry.selector, field, ""), found[field])
	}
	not entry.selector.labelSelector
	not entry.selector.annotationSelector
}

applies(entry, found) if entry.unit == found.unit

applies(entry, found) if {
	entry.unit == ""
	found.applier == "argocd"
}

fits(_, "", _)

fits(true, wanted, wanted)

fits(false, wanted, actual) if regex.match(sprintf("^(%s)$", [wanted]), actual)

selects(entry, id) if {
	names(entry, id)
	group := object.get(entry.selector, "group", "")
	group_fits(group, input.objects[id].group)
}

group_fits(group, group)

group_fits(group, actual) if {
	group != ""
	glob.match(group, null, actual)
}

# Whether an entry points at a key of a Secret under a field, or at the whole field.
covers(entry, field, key) if {
	some pointer in [sprintf("/%s", [field]), sprintf("/%s/%s", [field, key])]
	entry.pointers[pointer]
}
