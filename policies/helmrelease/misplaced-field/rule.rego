# METADATA
# title: A HelmRelease field is at the wrong level
# description: |
#   Flux applies server-side, which rejects a field that the CRD does not declare, such as `spec.chart.spec.values` or a
#   chart value that is indented too little. The reverse slip is silent: `valuesFrom`, `postRenderers` or `chart` inside
#   `values` is just a value that no chart reads.
#
#   An unknown key that resembles nothing is a warning, since it may belong to a newer Flux.
# custom:
#   severity: error
#   fix: >-
#     Move the field to its level.
package renderlint.rules.helmrelease["misplaced-field"]

import data.renderlint.lib.flux
import data.renderlint.lib.kube

releases := [release | some release in kube.objects(flux.helm_group, "HelmRelease")]

findings contains finding if {
	some release in releases
	some path in flux.undeclared(release)
	message := sprintf("a HelmRelease has no field %s, so the API server rejects it", [renderlint.dotted(path)])
	finding := object.union(misplaced(release.id, path, message), advice(release.id, path))
}

findings contains finding if {
	some release in releases
	values := release.manifest.spec.values
	not type_name(values) in {"object", "null"}
	not kube.unresolved(json.marshal(values))
	message := sprintf("spec.values is a %s and not a map, so Flux ignores it", [replace(type_name(values), "array", "list")])
	finding := object.union(misplaced(release.id, ["spec", "values"], message), {"help": "write the values as a map, with no | after the colon"})
}

findings contains finding if {
	some release in releases
	some key in ["valuesFrom", "postRenderers", "chart"]
	is_spec_field(key, release.manifest.spec.values[key])
	not chart_reads(release.id, key)
	message := sprintf("%s is inside values, where Flux does not read it", [key])
	finding := object.union(misplaced(release.id, ["spec", "values", key], message), {"help": sprintf("move it to spec.%s", [key])})
}

# With only its key indented too far, chart leaves its spec among the values.
findings contains finding if {
	some release in releases
	release.manifest.spec.values.spec.sourceRef.kind in {"HelmRepository", "GitRepository", "Bucket"}
	is_string(release.manifest.spec.values.spec.chart)
	not chart_reads(release.id, "spec")
	message := "the chart's spec is inside values, where Flux does not read it"
	finding := object.union(misplaced(release.id, ["spec", "values", "spec"], message), {"help": "move it to spec.chart.spec"})
}

misplaced(id, path, message) := {
	"message": message,
	"at": kube.at(id, path),
	"hides": [{"rule": rule, "topic": id} | some rule in ["helmrelease/unused-value", "helmrelease/incomplete"]],
}

advice(id, path) := {"help": sprintf("move it to %s", [min(homes)])} if {
	homes := flux.homes(id, path[count(path) - 1])
	count(homes) in {1, 2}
} else := {"help": sprintf("the field is called %s", [name]), "at": kube.quoting(kube.at(id, path), path[count(path) - 1]), "replacements": [name]} if {
	not path[count(path) - 1] in flux.field_names
	name := flux.meant(id, path)
} else := {"help": "it is valid elsewhere, or was in an older API version; move or remove it"} if {
	path[count(path) - 1] in flux.field_names
} else := {"help": "if it is a chart value, indent it under values"} if {
	count(path) <= 2
	kube.empty(kube.value(id, ["spec", "values"]))
} else := {"help": "if it is a chart value, move it under values", "severity": "warning"}

is_spec_field("valuesFrom", entries) if {
	count(entries) > 0
	every entry in entries {
		entry.kind in {"ConfigMap", "Secret"}
		entry.name
	}
}

is_spec_field("postRenderers", entries) if entries[0].kustomize

is_spec_field("chart", chart) if count(object.keys(chart.spec) & {"chart", "sourceRef", "version"}) > 0

chart_reads(id, key) if input.charts[flux.release_of[id].chart].known[key]
