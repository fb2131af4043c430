# METADATA
# title: A patch replaces a list and loses its earlier entries
# description: |
#   Kustomize has no schema for Flux's objects, so a strategic merge replaces a list where it would merge a Deployment's.
#   A patch that adds one `valuesFrom`, `dependsOn` or `postRenderers` entry silently drops the base's. The same holds for
#   lists of named maps under `values`, and for a Flux Kustomization's `patches`, `components` and `substituteFrom`.
#
#   An empty list, a JSON `replace` and `$patch: replace` say that replacing is meant. So does dropping an entry
#   whose object or key the cluster does not have.
# custom:
#   severity: warning
#   fix: >-
#     Restate the entries, or add with a JSON patch at PATH/-. To replace on purpose, use a JSON replace.
package renderlint.rules.helmrelease["patch-drops-list-entries"]

import data.renderlint.lib.flux
import data.renderlint.lib.kube

findings contains finding if {
	some patch in input.patches
	patch.operations == []
	some effect in patch.effects
	some change in effect.changes
	change.before[0]
	count(change.after) > 0
	input.objects[effect.object].group in {flux.helm_group, flux.kustomize_group}
	list := list_kind(change)
	kept := identities(list, kube.value(effect.object, change.path)) | identities(list, change.after)
	lost := {name |
		some entry in change.before
		some name in (identities(list, [entry]) - kept)
		not superseded(effect.object, list, entry, change.after)
	}
	count(lost) > 0
	not replaces(patch, change.path)
	finding := {
		"message": sprintf("this replaces all of %s, so %s loses %s", [renderlint.dotted(change.path), kube.label(effect.object), kube.listed(lost)]),
		"help": sprintf("restate the earlier entries, or add with a JSON patch at /%s/-", [concat("/", change.path)]),
		"at": kube.below(patch.body, change.path),
		"object": effect.object,
		"related": [{"at": at, "message": "the earlier entries come from here"} | at := origin_of(effect.object, change.path)],
	}
}

origin_of(id, path) := {"file": input.objects[id].origin.at.file, "text": sprintf("%s:", [path[count(path) - 1]])}

list_kind(change) := "named" if {
	change.path[1] == "values"
	every entry in array.concat(change.before, change.after) {
		is_string(entry.name)
	}
}

list_kind(change) := key if {
	change.path[1] != "values"
	key := change.path[count(change.path) - 1]
	key in {"valuesFrom", "dependsOn", "postRenderers", "valuesFiles", "patches", "components", "substituteFrom"}
}

identities(list, entries) := {name | some entry in entries; some name in names(list, entry)}

names("named", entry) := [entry.name]

names("valuesFiles", entry) := [entry]

names("components", entry) := [entry]

names("dependsOn", entry) := [trim_prefix(sprintf("%s/%s", [object.get(entry, "namespace", ""), entry.name]), "/")]

names("substituteFrom", entry) := [sprintf("%s %s", [entry.kind, entry.name])]

names("valuesFrom", entry) := [concat(" ", [part |
	some field in ["kind", "name", "valuesKey", "targetPath"]
	part := entry[field]
	part != "values.yaml"
])]

names("patches", entry) := [patch_name(entry)]

names("postRenderers", entry) := array.concat(
	[patch_name(patch) | some patch in entry.kustomize.patches],
	[sprintf("the image %s", [image.name]) | some image in entry.kustomize.images],
)

patch_name(patch) := trim_space(sprintf("the patch for %s %s", [object.get(patch.target, "kind", ""), object.get(patch.target, "name", "")]))

patch_name(patch) := sprintf("the patch %s", [substring(crypto.md5(patch.patch), 0, 6)]) if not patch.target

replaces(patch, path) if {
	some directive in patch.directives
	directive.op == "replace"
	kube.starts_with(path, directive.path)
}

superseded(_, "valuesFrom", entry, after) if entry.targetPath == after[_].targetPath

# The object's own namespace may be spelled out or left out.
superseded(id, "dependsOn", entry, after) if {
	some other in after
	other.name == entry.name
	object.get(other, "namespace", input.objects[id].namespace) == object.get(entry, "namespace", input.objects[id].namespace)
}

# What this cluster does not have was dropped on purpose.
superseded(id, list, entry, _) if {
	list in {"valuesFrom", "substituteFrom"}
	not exists(input.objects[id], list, entry)
}

# The release gets the same text from another ConfigMap.
superseded(id, "valuesFrom", entry, _) if {
	some holder in kube.objects("", "ConfigMap")
	[holder.kind, holder.namespace] == [entry.kind, input.objects[id].namespace]
	named(holder, entry.name)
	some kept in flux.release_of[id].values_from
	holder.manifest.data[object.get(entry, "valuesKey", "values.yaml")] == input.objects[kept.source].manifest.data[kept.key]
}

superseded(id, "dependsOn", entry, after) if {
	present := {other.name | some other in kube.objects(input.objects[id].group, input.objects[id].kind)}
	not entry.name in present
	every kept in after {
		kept.name in present
	}
}

exists(reader, list, entry) if {
	some holder in kube.objects("", entry.kind)
	holder.namespace == reader.namespace
	named(holder, entry.name)
	holds(holder, list, entry)
}

exists(reader, _, entry) if {
	entry.kind == "Secret"
	some producer in data.renderlint.lib.secrets.producers(reader.namespace, entry.name)
	producer.kind != "Secret"
}

named(holder, name) if regex.replace(holder.name, `-[2456789bcdfghkmt]{10}$`, "") == name

# A build may have added a prefix or a suffix, unless the object is plainly another release's.
named(holder, name) if {
	holder.origin.generated
	contains(holder.name, name)
	not holder.id in flux.values_holders
}

holds(_, "substituteFrom", _)

holds(holder, "valuesFrom", entry) if {
	some field in ["data", "stringData"]
	holder.manifest[field][object.get(entry, "valuesKey", "values.yaml")]
}
