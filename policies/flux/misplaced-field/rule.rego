# METADATA
# title: A Flux Kustomization has a field that does not exist
# description: |
#   A misspelt or misplaced field, such as `substituteFrom` outside `postBuild`, is rejected by the API server. The
#   Kustomization is judged as its parent renders it.
#
#   An unknown key that resembles nothing is a warning, since it may belong to a newer Flux.
# custom:
#   severity: error
#   fix: >-
#     Correct the spelling, or move the field to its level.
package renderlint.rules.flux["misplaced-field"]

import data.renderlint.lib.flux
import data.renderlint.lib.kube

findings contains finding if {
	some found in kube.objects(flux.kustomize_group, "Kustomization")
	some path in flux.undeclared(found)
	finding := object.union(
		{
			"message": sprintf("a Kustomization has no field %s, so the API server rejects it", [renderlint.dotted(path)]),
			"at": kube.at(found.id, path),
			"hides": [{"rule": rule, "topic": flux.declared[found.id]} | some rule in ["template/flux-", "sops/not-decrypted", "render/failed"]],
		},
		advice(found.id, path, path[count(path) - 1]),
	)
}

advice(id, _, key) := {"help": sprintf("move it to %s", [min(homes)])} if {
	homes := flux.homes(id, key)
	count(homes) in {1, 2}
} else := {"help": "it is valid elsewhere, or was in an older API version; move or remove it"} if key in flux.field_names

advice(id, path, key) := {"help": sprintf("the field is called %s", [name]), "at": kube.quoting(kube.at(id, path), key), "replacements": [name]} if {
	not key in flux.field_names
	name := flux.meant(id, path)
}

advice(id, path, key) := {"help": "remove it, unless a newer Flux has it", "severity": "warning"} if {
	not key in flux.field_names
	not flux.meant(id, path)
}
