# METADATA
# title: A hook Job writes a Secret that each sync resets
# description: |
#   Argo CD runs Helm's install hooks at every sync. If a Job fills a Secret that the Application renders as a hook or
#   with data, each sync undoes its work. If it runs a plain `kubectl create secret`, the second sync fails.
# custom:
#   severity: warning
#   fix: >-
#     Render an ordinary Secret without data in an earlier wave and let a Sync hook fill it, or create it only when absent.
package renderlint.rules.secret["written-by-hook-job"]

import data.renderlint.lib.kube
import data.renderlint.lib.secrets

jobs := [job | some job in kube.objects("batch", "Job"); job.applier == "argocd"; count(job.hook.phases) > 0]

findings contains finding if {
	some job in jobs
	some grant in secrets.writable
	bound(job, grant.role)
	some secret in secrets.producers(grant.namespace, grant.name)
	secret.kind == "Secret"
	input.objects[secret.object].unit == job.unit
	finding := {
		"message": sprintf("hook Job %s writes Secret %s, which each sync resets", [job.name, secret.name]),
		"at": reset_at(secret),
		"related": [
			{"at": secrets.hook_at(job.id), "message": "the Job"},
			{"at": kube.quoting(kube.at(grant.role, ["rules"]), grant.name), "message": "it may write the Secret"},
		],
		"hides": [{"rule": "secret/hook-secret", "topic": secret.object}],
	}
}

findings contains finding if {
	some job in jobs
	{"PreSync", "Sync", "PostSync"} & {phase | some phase in job.hook.phases} != set()
	some i, container in kube.value(job.id, job.pod).containers
	script := concat(" ", [word | some field in ["command", "args"]; some word in container[field]])
	regex.match(`kubectl\b.*\bcreate secret\b`, script)
	not regex.match(`--dry-run|get secret|delete secret|\|\|`, script)
	finding := {
		"message": sprintf("hook Job %s creates a Secret at each sync, so the second sync fails with AlreadyExists", [job.name]),
		"help": "create it only when absent, or pipe --dry-run=client -o yaml to kubectl apply",
		"at": kube.quoting(kube.at(job.id, array.concat(job.pod, ["containers", i])), "create secret"),
	}
}

reset_at(secret) := secrets.hook_at(secret.object)

reset_at(secret) := kube.name_at(secret.object) if {
	not secrets.is_hook(secret.object)
	secret.keys != []
	not respected(secret.object)
}

respected(id) if {
	"RespectIgnoreDifferences=true" in kube.unit_of(id).spec.syncPolicy.syncOptions
	some entry in data.renderlint.lib.ignores.entries
	data.renderlint.lib.ignores.selects(entry, id)
}

bound(job, role) if {
	some binding in kube.objects("rbac.authorization.k8s.io", "RoleBinding")
	[binding.namespace, binding.manifest.roleRef.name] == [input.objects[role].namespace, input.objects[role].name]
	some subject in binding.manifest.subjects
	[subject.kind, subject.name] == ["ServiceAccount", object.get(kube.value(job.id, job.pod), "serviceAccountName", "default")]
}
