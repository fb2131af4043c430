# METADATA
# title: A HelmRelease has both chart and chartRef
# description: |
#   The API server accepts exactly one of the two. An overlay that switches to `chartRef`, or that sets
#   `chart.spec.version` on a base with `chartRef`, merges into a release with both.
# custom:
#   severity: error
#   fix: >-
#     Add `chart: null` to the patch, or set the version on the OCIRepository or HelmChart.
package renderlint.rules.helmrelease["chart-and-chartref"]

import data.renderlint.lib.flux
import data.renderlint.lib.kube

findings contains finding if {
	some release in kube.objects(flux.helm_group, "HelmRelease")
	release.manifest.spec.chartRef != null
	release.manifest.spec.chart != null
	[added, other] := order(release.id)
	finding := {
		"message": sprintf("%s has both chart and chartRef, so the API server rejects it", [kube.label(release.id)]),
		"help": sprintf("keep one: add %s: null beside this, or remove this", [other]),
		"at": kube.at(release.id, ["spec", added]),
		"related": [{"at": kube.at(release.id, ["spec", other]), "message": sprintf("%s comes from here", [other])}],
		"hides": [{"rule": "helmrelease/incomplete", "topic": release.id}],
	}
}

# The one that a patch added comes first.
order(id) := ["chart", "chartRef"] if {
	some effect in flux.release_effects
	effect.object == id
	some change in effect.changes
	change.added
	change.path == ["spec", "chart"]
} else := ["chartRef", "chart"]
