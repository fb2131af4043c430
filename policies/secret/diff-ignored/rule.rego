# METADATA
# title: Changes to a secret in Git are ignored
# description: |
#   An `ignoreDifferences` entry of Argo CD, or `spec.ignore` of a Flux Kustomization, covers all the data of a Secret that
#   Git gives values to, or the spec of an ExternalSecret or SealedSecret. An edit then starts no sync.
#
#   A pointer to one key, and a Secret whose keys are empty or generated, are fine.
# custom:
#   severity: warning
#   fix: >-
#     Ignore only the generated key or the defaulted field.
package renderlint.rules.secret["diff-ignored"]

import data.renderlint.lib.ignores
import data.renderlint.lib.kube
import data.renderlint.lib.secrets

findings contains finding if {
	some entry in ignores.entries
	some kind, pointers in hiding
	some pointer in pointers
	at := entry.pointers[pointer]
	some id in input.kinds[kind]
	ignores.selects(entry, id)
	hidden := hidden_by(id, pointer)
	finding := {
		"message": sprintf("this hides %s of %s, so a change to it in Git is not synced", [hidden, kube.label(id)]),
		"at": at,
		"object": id,
		"related": [{"at": kube.name_at(id), "message": "the object"}],
		"stalls": [id],
	}
}

hiding := {
	"Secret": ["/data"],
	"ExternalSecret": ["/spec", "/spec/data", "/spec/dataFrom", "/spec/target"],
	"SealedSecret": ["/spec", "/spec/encryptedData"],
}

hidden_by(id, "/data") := kube.listed(keys) if {
	keys := {key |
		some field in ["data", "stringData"]
		some key, content in input.objects[id].manifest[field]
		not kube.empty(content)
	} - secrets.random_keys(id)
	count(keys) > 0
}

hidden_by(id, pointer) := renderlint.dotted(path) if {
	pointer != "/data"
	path := split(trim_prefix(pointer, "/"), "/")
	not kube.empty(kube.value(id, path))
}
