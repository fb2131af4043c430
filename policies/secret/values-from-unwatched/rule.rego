# METADATA
# title: A changed values Secret is noticed only at the next interval
# description: |
#   helm-controller does not watch a `valuesFrom` Secret unless it is labelled. With an interval over an hour, a rotated
#   value is late, though not lost.
# custom:
#   severity: note
#   fix: >-
#     Label the Secret `reconcile.fluxcd.io/watch: Enabled`, or give it a hashed name.
package renderlint.rules.secret["values-from-unwatched"]

import data.renderlint.lib.kube

findings contains finding if {
	some release in input.releases
	some entry in release.values_from
	entry.kind == "Secret"
	interval := input.units[release.unit].spec.interval
	time.parse_duration_ns(interval) > time.parse_duration_ns("1h")
	input.objects[entry.source].origin.hashed == false
	not labelled(input.objects[entry.source].manifest)
	not watches_all
	finding := {
		"message": sprintf("a change to Secret %s can take %s to reach the release", [entry.name, interval]),
		"at": kube.below(entry.at, ["name"]),
		"related": [{"at": kube.name_at(entry.source), "message": "it has no watch label"}],
	}
}

labelled(manifest) if {
	some path in [[], ["spec", "template"], ["spec", "target", "template"]]
	object.get(manifest, array.concat(path, ["metadata", "labels", "reconcile.fluxcd.io/watch"]), "") == "Enabled"
}

watches_all if {
	some kind in ["Deployment", "FluxInstance", "HelmRelease", "ConfigMap"]
	some id in input.kinds[kind]
	regex.match(`helm-controller|flux`, input.objects[id].name)
	contains(json.marshal(input.objects[id].manifest), "--watch-configs-label-selector")
}
