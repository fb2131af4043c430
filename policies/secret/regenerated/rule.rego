# METADATA
# title: A Secret gets a new random value at each render
# description: |
#   A chart generates a password or certificate, and nothing keeps the old one. Argo CD and Kustomize have no `lookup`,
#   so there every sync rotates it. Under Helm it happens at each upgrade unless the chart reads the value back.
#
#   It is a note for a chart that nothing refers to, and for a TLS Secret under Flux, which is renewed with its CA bundle.
# custom:
#   severity: warning
#   fix: >-
#     Use an existing Secret, an explicit value or cert-manager. Under Helm, keep the value with lookup.
package renderlint.rules.secret.regenerated

import data.renderlint.lib.ignores
import data.renderlint.lib.kube
import data.renderlint.lib.secrets

findings contains finding if {
	some secret in secrets.plain
	id := secret.object
	input.objects[id].random != []
	fields := [field | some field in secrets.random_fields(id); lost(id, field); not ignored(id, field.path[1])]
	count(fields) > 0
	not short_lived(secret)
	not kube.uncertain(id)
	finding := {
		"message": sprintf("Secret %s gets a new %s at each %s", [secret.name, kube.listed({field.path[1] | some field in fields}), occasion(id)]),
		"help": help[occasion(id)],
		"severity": severity(id),
		"at": kube.at(id, fields[0].path),
		"mendable": stateless(id),
	}
}

stateless(id) if {
	secrets.under_argo(id)
} else if {
	some release in input.releases
	release.id == input.objects[id].origin.release
	release.inflated
} else := false

occasion(id) := {true: "sync", false: "upgrade"}[stateless(id)]

help := {
	"sync": "use an existing Secret or an explicit value; lookup finds nothing here",
	"upgrade": "use an existing Secret or an explicit value, or keep the old value with lookup",
}

lost(id, _) if stateless(id)

lost(_, field) if not field.kept

# An entry that is meant for the key and does not work has a rule of its own.
ignored(id, key) if {
	some entry in ignores.entries
	ignores.names(entry, id)
	some field in ["data", "stringData"]
	ignores.covers(entry, field, key)
}

short_lived(secret) if {
	secrets.under_helm(secret.object)
	secrets.install_only(secret.object)
}

short_lived(secret) if startswith(input.objects[secret.object].hook.events[_], "test")

short_lived(secret) if {
	readers := secrets.readers(secret.namespace, secret.name)
	count(readers) > 0
	every reader in readers {
		secrets.is_hook(reader.object)
	}
}

severity(id) := "note" if {
	input.objects[id].applier == "helm"
} else := "note" if {
	input.objects[id].applier == "flux-helm"
	kube.value(id, ["type"]) == "kubernetes.io/tls"
} else := "warning"
