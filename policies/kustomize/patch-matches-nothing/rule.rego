# METADATA
# title: A patch's target selects no object
# description: |
#   A patch with a `target` that matches nothing is ignored without a word. Its target may pin an old API version, use a
#   name or namespace that is applied only later, or name an object that a chart or a child Kustomization renders.
#
#   It fires only if the patch matches in no build that includes it, and the target names one object or has a near miss.
#   A `$patch: delete` that matches nothing is a note.
# custom:
#   severity: error
#   fix: >-
#     Correct or loosen the target. For a chart's output, use the HelmRelease's postRenderers.
package renderlint.rules.kustomize["patch-matches-nothing"]

import data.renderlint.lib.kube

findings contains finding if {
	some patch in input.patches
	not patch.matches_somewhere
	patch.target
	not input.units[patch.unit].assumed
	not renderlint.unknown(patch.target)
	reason := reason_of(patch)
	finding := {
		"message": sprintf("the target matches nothing, so the patch is ignored: %s", [reason.why]),
		"help": reason.help,
		"severity": {true: "note", false: "error"}[{"op": "delete", "path": []} in patch.directives],
		"at": kube.below(patch.at, ["target", reason.field]),
		"unit": patch.unit,
		"related": array.concat(
			[{"at": kube.name_at(id), "message": "the near miss"} | some id in reason.near],
			[{"at": patch.body, "message": "the patch"} | not patch.body.path[2]],
		),
	}
}

reason_of(patch) := {
	"why": sprintf("%s has the %s %s", [kube.label(id), field, facet(id, field)]),
	"help": sprintf("drop or correct the target's %s", [field]),
	"field": field, "near": [id],
} if {
	[id, field] := min({[id, field] |
		some id in candidates(patch)
		input.objects[id].unit == patch.unit
		some field in ["version", "group", "namespace"]
		not fits(patch.target, field, facet(id, field))
	})
} else := {
	"why": sprintf("%s gets that name or namespace only after the patch has run", [kube.label(id)]),
	"help": "target it as it is written, before any namespace, prefix or variable",
	"field": "name", "near": [id],
} if {
	count(object.keys(patch.target) & {"name", "namespace"}) > 0
	id := min({id | some id in candidates(patch); input.objects[id].unit == patch.unit})
} else := {
	"why": sprintf("%s is rendered by %s %s, not by this build", [kube.label(id), kube.unit_of(id).kind, kube.unit_of(id).name]),
	"help": "move the patch there: to postRenderers for a chart, to patches for a Kustomization",
	"field": "kind", "near": [id],
} if {
	literal(patch)
	id := min({id | some id in candidates(patch); kube.unit_of(id).parent == patch.unit})
} else := {
	"why": sprintf("the nearest is %s", [near.name]),
	"help": "correct the name",
	"field": "name", "near": [],
} if {
	literal(patch)
	near := renderlint.nearest(patch.target.name, [input.objects[id].name |
		some id in input.kinds[patch.target.kind]
		input.objects[id].unit == patch.unit
		input.objects[id].name != patch.target.name
	])
} else := {
	"why": sprintf("the build has no such %s", [object.get(patch.target, "kind", "object")]),
	"help": "remove the patch; or, for a chart's output, move it to the HelmRelease's postRenderers",
	"field": "name", "near": [],
} if {
	literal(patch)
}

literal(patch) if {
	regex.match(`^[A-Za-z0-9][\w.:-]*$`, patch.target.name)
	not selects_by_labels(patch)
}

selects_by_labels(patch) if count(object.keys(patch.target) & {"labelSelector", "annotationSelector"}) > 0

# The objects whose kind and name the target matches.
candidates(patch) := {id |
	not selects_by_labels(patch)
	some kind, ids in input.kinds
	fits(patch.target, "kind", kind)
	some id in ids
	fits(patch.target, "name", input.objects[id].name)
	count(object.keys(patch.target) & {"kind", "name"}) > 0
}

fits(target, field, _) if not target[field]

fits(target, field, actual) if regex.match(sprintf("^(%s)$", [target[field]]), actual)

facet(id, "version") := regex.replace(input.objects[id].apiVersion, `^.*/`, "")

facet(id, "group") := input.objects[id].group

facet(id, "namespace") := object.get(input.objects[id].manifest.metadata, "namespace", "default")
