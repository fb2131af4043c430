# METADATA
# title: A key that is removed from stringData stays in the cluster
# description: |
#   `stringData` is write-only: the API server copies it into `data` and forgets it. Helm, Argo CD and kubectl then have
#   nothing to remove, and their diff is empty. A Flux Kustomization converts it first, and is not affected.
# custom:
#   severity: error
#   needs_base: true
#   fix: >-
#     Move every key to data in one commit and remove this one in the next, or rename the Secret.
package renderlint.rules.secret["stringdata-key-removed"]

import data.renderlint.lib.kube
import data.renderlint.lib.secrets

findings contains finding if {
	some revision in input.revisions
	id := revision.object
	kube.is(id, "", "Secret")
	now := input.objects[id]
	gone := {key |
		some key, _ in revision.before.manifest.stringData
		every field in ["data", "stringData"] {
			object.get(now.manifest, [field, key], null) == null
		}
	}
	count(gone) > 0
	not replaced(id)
	not kube.uncertain(id)
	finding := {
		"message": sprintf("%s is removed from stringData, but stays in Secret %s in the cluster", [kube.listed(gone), now.name]),
		"severity": {true: "warning", false: "error"}[now.applier == "plain"],
		"at": kube.at(id, [path | some path in [["stringData"], ["metadata", "name"]]; kube.value(id, path) != null][0]),
		"stalls": [id],
		"mendable": true,
	}
}

replaced(id) if input.objects[id].applier == "flux-kustomize"

replaced(id) if input.objects[id].origin.hashed

replaced(id) if secrets.is_hook(id)

replaced(id) if {
	secrets.under_argo(id)
	contains(kube.annotation(id, "argocd.argoproj.io/sync-options"), "Replace=true")
}

replaced(id) if "Replace=true" in kube.unit_of(id).spec.syncPolicy.syncOptions
