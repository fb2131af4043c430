# METADATA
# title: Flux waits for a status that this Sealed Secrets version never updates
# description: |
#   Controller v0.24.2 (chart 2.13.1) does not update `observedGeneration`. A Kustomization that waits for a SealedSecret
#   then times out after each edit, though the Secret is right. The SealedSecret's YAML is not at fault.
# custom:
#   severity: warning
#   fix: >-
#     Upgrade the controller to v0.24.3 (chart 2.13.2) or later.
package renderlint.rules.secret["sealed-stale-status"]

import data.renderlint.lib.kube
import data.renderlint.lib.operators

faulty := array.flatten([
	[one | some one in operators.images(`sealed-secrets-controller:v?(0\.24\.2)(@|$)`); updates_status(one.object)],
	[one | some one in operators.charts("sealed-secrets"); one.version == "2.13.1"; updates_status(one.object)],
	[one | some one in operators.tags("sealed-secrets"); one.version == "0.24.2"; updates_status(one.object)],
	[{"at": skip.at} | some skip in input.skips; regex.match(`sealed-secrets/.*/v0\.24\.2/controller\.yaml`, skip.reason)],
])

updates_status(id) if not regex.match(`"updateStatus":false|--update-status=false`, json.marshal(input.objects[id].manifest))

findings contains finding if {
	input.kinds.SealedSecret
	controller := faulty[0]
	some unit in input.units
	unit.kind == "Kustomization"
	finding := {
		"message": "Sealed Secrets v0.24.2 never updates the status that this waits for, so it times out after an edit",
		"at": kube.below(unit.at, waits(unit)),
		"unit": unit.id,
		"related": [{"at": controller.at, "message": "the controller's version"}],
	}
}

waits(unit) := ["spec", "wait"] if {
	unit.spec.wait == true
	input.objects[input.kinds.SealedSecret[_]].unit == unit.id
} else := ["spec", "healthChecks", i] if {
	not unit.spec.wait
	i := min({i | some i, check in unit.spec.healthChecks; check.kind == "SealedSecret"})
}
