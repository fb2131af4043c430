# METADATA
# title: An immutable Secret, or a Secret's type, is changed in place
# description: |
#   The API server refuses a change to the data of an immutable Secret, and to any Secret's type. Behind a SealedSecret or
#   an ExternalSecret the apply succeeds and the controller fails later. For an encrypted value it needs the key.
#
#   Flux's `force`, Argo CD's `Force=true`, hooks and hashed names recreate the Secret, and are fine.
# custom:
#   severity: error
#   needs_base: true
#   fix: >-
#     Give the Secret a new name, or use a generator with a hash suffix.
package renderlint.rules.secret["immutable-changed"]

import data.renderlint.lib.kube
import data.renderlint.lib.secrets

findings contains finding if {
	some revision in input.revisions
	id := revision.object
	change := change_of(input.objects[id].kind, revision.before.manifest, input.objects[id].manifest, revision.changed_keys)
	input.objects[id].group in {"", "bitnami.com", "external-secrets.io"}
	not recreated(id)
	finding := {
		"message": sprintf("%s, so %s cannot be updated", [change.what, kube.label(id)]),
		"severity": object.get(change, "severity", "error"),
		"at": kube.at(id, change.path),
		"stalls": [id],
		"mendable": true,
	}
}

change_of("Secret", before, now, keys) := found if {
	found := retyped(before, now, ["type"])
} else := {"what": sprintf("the Secret is immutable and %s changed", [kube.listed(keys)]), "path": ["immutable"]} if {
	before.immutable == true
	keys != []
} else := unlocked(before, now, ["immutable"])

change_of("SealedSecret", before, now, _) := found if {
	found := retyped(before, now, ["spec", "template", "type"])
} else := found if {
	found := unlocked(before, now, ["spec", "template", "immutable"])
} else := {"what": "its Secret is immutable and the keys changed", "path": ["spec", "encryptedData"]} if {
	before.spec.template.immutable == true
	object.keys(before.spec.encryptedData) != object.keys(now.spec.encryptedData)
} else := {"what": "its Secret is immutable and a value may have changed", "path": ["spec", "encryptedData"], "severity": "warning"} if {
	before.spec.template.immutable == true
	before.spec.encryptedData != now.spec.encryptedData
}

change_of("ExternalSecret", before, now, _) := retyped(before, now, ["spec", "target", "template", "type"]) if {
	now.spec.target.template.type != ""
	object.get(before, ["spec", "target", "name"], before.metadata.name) == object.get(now, ["spec", "target", "name"], now.metadata.name)
}

retyped(before, now, path) := {"what": sprintf("a Secret's type is fixed, and this changes it from %s to %s", [old, new]), "path": path} if {
	[old, new] := [type_of(before, path), type_of(now, path)]
	old != new
	not renderlint.unknown([old, new])
}

type_of(manifest, path) := [type | some type in [object.get(manifest, path, ""), "Opaque"]; not kube.empty(type)][0]

unlocked(before, now, path) := {"what": "immutable cannot be turned off", "path": path} if {
	object.get(before, path, false) == true
	object.get(now, path, false) != true
}

recreated(id) if {
	input.objects[id].kind == "Secret"
	forced(id)
}

forced(id) if input.objects[id].origin.hashed

forced(id) if secrets.is_hook(id)

forced(id) if {
	input.objects[id].applier == "flux-kustomize"
	true in {object.get(kube.unit_of(id).spec, "force", false), count([1 | kube.marked(id, "kustomize.toolkit.fluxcd.io/force", "enabled")]) > 0}
}

forced(id) if contains(kube.annotation(id, "argocd.argoproj.io/sync-options"), "Force=true")

forced(id) if "Force=true" in kube.unit_of(id).spec.syncPolicy.syncOptions
