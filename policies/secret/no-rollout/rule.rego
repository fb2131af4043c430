# METADATA
# title: Pods keep the old value when their Secret changes
# description: |
#   A workload reads into its environment a Secret of the same release, and has a checksum annotation for something else
#   but none for this Secret. The diff shows the new value, and the pods never restart. A Reloader annotation that names
#   no Secret which the workload reads is a warning.
# custom:
#   severity: note
#   fix: >-
#     Add a checksum annotation for the Secret, or correct the Reloader annotation.
package renderlint.rules.secret["no-rollout"]

import data.renderlint.lib.kube
import data.renderlint.lib.secrets

workloads := [id | some kind in ["Deployment", "StatefulSet", "DaemonSet"]; some id in input.kinds[kind]]

read_by := reader_index

reader_index[reader.object] contains i if some i, reader in input.readers

findings contains finding if {
	some secret in secrets.plain
	source := input.objects[secret.object]
	source.origin.release
	secret.keys != []
	some reader in secrets.readers(secret.namespace, secret.name)
	reader.via in {"env", "envFrom"}
	workload := input.objects[reader.object]
	workload.kind in {"Deployment", "StatefulSet", "DaemonSet"}
	workload.origin.release == source.origin.release
	checksums := {key | some key, _ in workload.manifest.spec.template.metadata.annotations; regex.match(`(?i)checksum|hash`, key)}
	count(checksums) > 0
	not followed(source, workload, checksums)
	finding := {
		"message": sprintf("no checksum follows Secret %s, so %s keeps the old value when it changes", [secret.name, kube.label(workload.id)]),
		"at": kube.at(workload.id, ["spec", "template", "metadata", "annotations", min(checksums)]),
		"related": [{"at": reader.name_at, "message": "it is read here"}],
	}
}

followed(_, _, checksums) if regex.match(`(?i)secret|cred|passw|token|auth|all|values`, checksums[_])

followed(source, workload, _) if {
	some chart in input.charts
	some template in chart.hashed[workload.origin.at.file]
	endswith(source.origin.template, template)
}

followed(_, workload, _) if {
	some key, _ in workload.manifest.metadata.annotations
	contains(key, "reloader.stakater.com/")
}

reload := "secret.reloader.stakater.com/reload"

findings contains finding if {
	some id in workloads
	written := input.objects[id].manifest.metadata.annotations[reload]
	listed := {trim_space(name) | some name in split(written, ",")}
	names := {input.readers[i].name | some i in read_by[id]}
	every pattern in listed {
		not kube.unresolved(pattern)
		not matches_any(pattern, names)
		not read_with_other_values(id, pattern)
	}
	count(names) > 0
	not kube.marked(id, "reloader.stakater.com/auto", "true")
	not kube.uncertain(id)
	finding := {
		"message": sprintf("%s does not read Secret %s, so a change to those that it reads restarts nothing", [kube.label(id), kube.listed(listed)]),
		"help": sprintf("it reads %s", [kube.listed(names)]),
		"severity": "warning",
		"at": kube.quoting(kube.at(id, ["metadata", "annotations", reload]), written),
	}
}

matches_any(pattern, names) if regex.match(sprintf("^%s$", [pattern]), names[_])

# A chart that is linted alone may read its own Secret only under values that it lacks here.
read_with_other_values(id, name) if {
	kube.unit_of(id).applier == "helm"
	count(secrets.producers(input.objects[id].namespace, name)) > 0
}
