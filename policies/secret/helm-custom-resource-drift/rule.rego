# METADATA
# title: Helm can lose track of a secret's custom resource
# description: |
#   Helm's client-side upgrade compares custom resources with the last release, never with the cluster. After a failed
#   upgrade it can report "no changes" for an ExternalSecret that did change. The fault lies in release history, which Git
#   does not show, so this is advice.
# custom:
#   severity: note
#   fix: >-
#     Enable driftDetection, or set upgrade.serverSideApply to enabled.
package renderlint.rules.secret["helm-custom-resource-drift"]

import data.renderlint.lib.kube

at_risk[found.unit] contains id if {
	some kind in ["ExternalSecret", "SealedSecret", "PushSecret", "SecretProviderClass"]
	some id in input.kinds[kind]
	found := input.objects[id]
	found.applier == "flux-helm"
	not protected(input.units[found.unit].spec)
}

protected(spec) if spec.driftDetection.mode == "enabled"

protected(spec) if spec.upgrade.serverSideApply == "enabled"

findings contains finding if {
	some unit, ids in at_risk
	finding := {
		"message": sprintf("after a failed upgrade Helm can leave %s stale and report no changes", [kube.label(min(ids))]),
		"at": kube.unit_at(input.units[unit]),
	}
}
