# METADATA
# title: A Secret that workloads read is a hook
# description: |
#   Hooks are outside the release, so diff tools do not show them. With `hook-succeeded` the Secret is deleted at once
#   (an error). Under Argo CD it is never compared or healed, and is deleted before each sync. Under Helm an install-only
#   hook never gets later edits, and turning an ordinary Secret into a hook deletes it (an error, with `--base`).
#
#   A Secret that only hooks read, and one whose keys are all generated once at install, are fine.
# custom:
#   severity: warning
#   fix: >-
#     Make it an ordinary Secret, ordered with a sync wave if need be, and give hook Jobs a copy of their own.
package renderlint.rules.secret["hook-secret"]

import data.renderlint.lib.kube
import data.renderlint.lib.secrets

findings contains finding if {
	some producer in input.producers
	secrets.is_hook(producer.object)
	not kube.uncertain(producer.object)
	reader := [one | some one in secrets.readers(producer.namespace, producer.name); not secrets.is_hook(one.object)][0]
	every other in secrets.producers(producer.namespace, producer.name) {
		secrets.is_hook(other.object)
	}
	[severity, problem] := fault(producer)
	finding := {
		"message": sprintf("Secret %s is a hook, so %s, and %s reads it", [producer.name, problem, kube.label(reader.object)]),
		"severity": severity,
		"at": secrets.hook_at(producer.object),
		"related": [{"at": reader.name_at, "message": "it is read here"}],
		"stalls": [producer.object | not secrets.has_event(producer.object, "upgrade")],
	}
}

fault(producer) := ["error", "it is deleted as soon as the hooks succeed"] if {
	"hook-succeeded" in input.objects[producer.object].hook.delete_policies
	not outlives(producer)
} else := ["error", "this upgrade deletes the ordinary Secret that it was"] if {
	secrets.under_helm(producer.object)
	some revision in input.revisions
	revision.object == producer.object
	not revision.before.hook
	object.get(revision.before.manifest, ["metadata", "annotations", "helm.sh/resource-policy"], "") != "keep"
} else := ["warning", "Argo CD never compares or heals it, and deletes it before each sync"] if {
	secrets.under_argo(producer.object)
} else := ["warning", "only the first install writes it and later edits are lost"] if {
	secrets.install_only(producer.object)
	count({key | some key in producer.keys} - secrets.random_keys(producer.object)) + count([1 | producer.kind != "Secret"]) > 0
}

outlives(producer) if {
	producer.kind == "ExternalSecret"
	secrets.creation_policy(producer.object) != "Owner"
}

outlives(producer) if {
	input.objects[producer.object].manifest.spec.template.metadata.annotations["sealedsecrets.bitnami.com/skip-set-owner-references"]
}

outlives(producer) if not producer.kind in {"Secret", "ExternalSecret", "SealedSecret"}
