# METADATA
# title: A workload reads a key that its Secret does not have
# description: |
#   A `secretKeyRef`, a volume item or an ACK Secret names a key that nothing writes, so the pod never starts. The Secret
#   may come from a Secret, a SealedSecret or an ExternalSecret, and the reference may be inside the values of a chart that
#   is unavailable. It needs no SOPS key.
#
#   It fires only if Git tells all the Secret's keys, so never with `dataFrom` and no template.
# custom:
#   severity: error
#   fix: >-
#     Make the two names agree.
package renderlint.rules.secret["key-not-produced"]

import data.renderlint.lib.ignores
import data.renderlint.lib.kube
import data.renderlint.lib.secrets
import data.renderlint.lib.templates

findings contains finding if {
	some reader in input.readers
	not [reader.namespace, reader.name, reader.key] in produced_keys
	reader.key != ""
	not reader.optional
	keys := secrets.closed_keys(reader.namespace, reader.name)
	not kube.unresolved(concat(" ", [reader.namespace, reader.name, reader.key]))
	not kube.uncertain(reader.object)
	producers := secrets.producers(reader.namespace, reader.name)
	not written_at_run_time(producers[0])
	finding := {
		"message": sprintf("Secret %s has no key %s, so %s", [reader.name, reader.key, {true: "the AWS secret is never written", false: "the pod does not start"}[reader.via == "secretString"]]),
		"help": help(reader.key, keys, producers),
		"at": reader.key_at,
		"object": reader.object,
		"related": [{"at": kube.at(one.object, one.name_path), "message": sprintf("its keys are %s", [kube.listed(one.keys)])} | some one in producers],
		"replacements": [near[0] | near := [key | some key in keys; kube.slip(reader.key, [key])]; count(near) == 1],
		"hides": [{"rule": "template/unused-key", "topic": sprintf("%s key %s", [one.object, reader.key])} | some one in producers],
	}
}

produced_keys := {[producer.namespace, producer.name, key] | some producer in input.producers; some key in producer.keys}

written_at_run_time(producer) if {
	some grant in secrets.writable
	[grant.namespace, grant.name] == [producer.namespace, producer.name]
}

written_at_run_time(producer) if {
	some entry in ignores.entries
	ignores.selects(entry, producer.object)
	entry.pointers[pointer]
	startswith(pointer, "/data")
}

help(key, _, producers) := sprintf("%s fetches it, but its template drops it; set mergePolicy: Merge", [kube.label(producer.object)]) if {
	producer := [one | some one in producers; one.kind == "ExternalSecret"; key in templates.fetched(one.object)][0]
}

help(key, keys, producers) := sprintf("the nearest key is %s", [renderlint.nearest(key, keys).name]) if {
	every one in producers {
		not key in templates.fetched(one.object)
	}
	count(keys) > 0
}

help(_, keys, _) := "add the key" if count(keys) == 0
