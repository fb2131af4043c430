# METADATA
# title: A patch deletes values that it meant to leave alone
# description: |
#   In a strategic merge, a key with nothing after it is a null, and a null deletes. So commenting out the last line under
#   `values:` wipes all of the base's values. A JSON `add` on a map that exists replaces it too.
#
#   A spelled-out `null` below `values`, `{}`, `$patch` and JSON `replace` or `remove` are taken as meant.
# custom:
#   severity: error
#   fix: >-
#     Delete the empty key. In a JSON patch, add leaf by leaf.
package renderlint.rules.helmrelease["patch-wipes-values"]

import data.renderlint.lib.flux
import data.renderlint.lib.kube

findings contains finding if {
	some effect in flux.release_effects
	some empty in effect.patch.nulls
	empty.path[0] == "spec"
	true in {empty.bare, empty.path == ["spec", "values"]}
	some change in effect.changes
	change.path == empty.path
	type_name(change.before) in {"object", "array"}
	lost := lost_leaves(effect.object, change)
	count(lost) > 0
	finding := {
		"message": sprintf("an empty %s is a null, which deletes it, so %s loses %s", [renderlint.dotted(empty.path), kube.label(effect.object), kube.listed(lost)]),
		"help": "delete this line, or write {}",
		"at": kube.below(effect.patch.body, empty.path),
		"object": effect.object,
		"hides": [{"rule": "helmrelease/incomplete", "topic": effect.object}],
	}
}

findings contains finding if {
	some effect in flux.release_effects
	some i, operation in effect.patch.operations
	operation.op == "add"
	kube.starts_with(operation.path, ["spec", "values"])
	lost := {leaf |
		some change in effect.changes
		change.removed
		kube.starts_with(change.path, operation.path)
		not taken_out(effect.patch, change.path)
		some leaf in lost_leaves(effect.object, change)
	}
	count(lost) > 0
	finding := {
		"message": sprintf("add replaces the map at %s, so %s loses %s", [renderlint.dotted(operation.path), kube.label(effect.object), kube.listed(lost)]),
		"help": "add each leaf with an operation of its own, or write replace if that is meant",
		"at": kube.below(effect.patch.body, [i, "path"]),
		"object": effect.object,
	}
}

lost_leaves(id, change) := {trim_prefix(renderlint.dotted(path), "spec.values.") |
	walk(change.before, [inner, leaf])
	not type_name(leaf) in {"object", "array", "null"}
	path := array.concat(change.path, inner)
	kube.value(id, path) == null
}

taken_out(patch, path) if {
	some operation in patch.operations
	operation.op in {"remove", "replace"}
	kube.starts_with(path, operation.path)
}
