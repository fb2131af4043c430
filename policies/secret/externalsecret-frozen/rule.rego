# METADATA
# title: An ExternalSecret no longer follows its spec
# description: |
#   With a `refreshInterval` of zero, `refreshPolicy: CreatedOnce` or an immutable target, the Secret is written once. Later
#   edits apply cleanly and change nothing. The zero interval alone is a warning; with `--base`, an edit to any frozen
#   ExternalSecret is an error.
#
#   A zero interval with a generator is the way to generate once, and is fine until the spec changes.
# custom:
#   severity: warning
#   fix: >-
#     Set refreshPolicy to OnChange (External Secrets 0.16 and later), or give the target a new name.
package renderlint.rules.secret["externalsecret-frozen"]

import data.renderlint.lib.kube
import data.renderlint.lib.operators
import data.renderlint.lib.secrets

frozen := frozen_index

frozen_index[found.id] := path if {
	some found in kube.objects("external-secrets.io", "ExternalSecret")
	path := frozen_by(found.manifest.spec)
	not found.hook
}

frozen_by(spec) := ["spec", "target", "immutable"] if {
	spec.target.immutable == true
} else := ["spec", "refreshPolicy"] if {
	spec.refreshPolicy == "CreatedOnce"
} else := ["spec", "refreshInterval"] if {
	regex.match(`^(0+(\.0+)?[a-z]*)+$`, sprintf("%v", [spec.refreshInterval]))
	object.get(spec, "refreshPolicy", "Periodic") == "Periodic"
	not old_operator
}

# Before 0.11 a changed spec was synced whatever the interval.
old_operator if {
	some found in array.concat(operators.images(`external-secrets/external-secrets:v?(\d+\.\d+\.\d+)`), operators.charts("external-secrets"))
	semver.compare(found.version, "0.11.0") < 0
}

edited[revision.object] := fields[0] if {
	some revision in input.revisions
	frozen[revision.object]
	[before, now] := [revision.before.manifest, input.objects[revision.object].manifest]
	object.get(before, ["spec", "target", "name"], before.metadata.name) == object.get(now, ["spec", "target", "name"], now.metadata.name)
	fields := [path |
		some path in [["spec", "data"], ["spec", "dataFrom"], ["spec", "target", "template"], ["spec", "secretStoreRef"]]
		object.get(before, path, null) != object.get(now, path, null)
	]
}

findings contains finding if {
	some id, path in edited
	finding := {
		"message": sprintf("%s changed, but %s freezes the Secret, so the change never reaches it", [renderlint.dotted(path), frozen[id][count(frozen[id]) - 1]]),
		"help": sprintf("set refreshPolicy: OnChange, or give the target a new name%s", [{true: "; any refresh draws a new generated value", false: ""}[generates(id)]]),
		"severity": "error",
		"at": kube.at(id, frozen[id]),
		"related": [{"at": kube.at(id, path), "message": "the change"}],
		"stalls": [id],
	}
}

findings contains finding if {
	some id, path in frozen
	path == ["spec", "refreshInterval"]
	not input.objects[id].manifest.spec.refreshPolicy
	not edited[id]
	not generates(id)
	secrets.creation_policy(id) != "Orphan"
	finding := {
		"message": "a refreshInterval of zero also ignores later edits to this ExternalSecret",
		"help": "add refreshPolicy: OnChange, or CreatedOnce if that is meant",
		"at": kube.at(id, path),
	}
}

generates(id) := count([1 | some field in ["data", "dataFrom"]; input.objects[id].manifest.spec[field][_].sourceRef.generatorRef]) > 0
