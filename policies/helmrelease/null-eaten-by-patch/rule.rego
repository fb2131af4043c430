# METADATA
# title: A null in a patch never reaches Helm
# description: |
#   A null in the values removes a chart's default. But Kustomize reads a null in a strategic merge as "delete this key"
#   and leaves it out, so Helm keeps the default. With the chart unavailable it is a warning.
#
#   A null that removes a value of the base, or one for which the chart has no default, is fine.
# custom:
#   severity: error
#   fix: >-
#     Put the null in the base, in a JSON patch, or in a valuesFrom file.
package renderlint.rules.helmrelease["null-eaten-by-patch"]

import data.renderlint.lib.flux
import data.renderlint.lib.kube

findings contains finding if {
	some effect in flux.release_effects
	some empty in effect.patch.nulls
	not empty.bare
	kube.starts_with(empty.path, ["spec", "values"])
	path := array.slice(empty.path, 2, count(empty.path))
	path != []
	object.get(input.objects[effect.object].manifest, empty.path, "absent") == "absent"
	not removes_value(effect, empty.path)
	severity := severity_of(flux.release_of[effect.object], path)
	finding := {
		"message": sprintf("Kustomize drops this null, so Helm keeps %s %s", [{"error": "the default of", "warning": "any default of"}[severity], renderlint.dotted(path)]),
		"help": sprintf("set it with a JSON patch (op: add, path: /%s, value: null), or in the base", [concat("/", empty.path)]),
		"severity": severity,
		"at": kube.below(effect.patch.body, empty.path),
		"object": effect.object,
	}
}

removes_value(effect, path) if {
	some change in effect.changes
	change.path == path
	change.before != null
}

severity_of(release, path) := "error" if {
	input.charts[release.chart].defaults[concat("/", path)]
} else := "error" if {
	some layer in release.layers
	object.get(layer.values, path, null) != null
} else := "warning" if {
	not input.charts[release.chart].complete
}
