# METADATA
# title: A hook reads a Secret that is made after it
# description: |
#   A `pre-install` or PreSync pod reads a Secret that the same release creates later. Running installations survive, but a
#   fresh one waits for ever. Helm breaks a tie in weight by name, not by kind.
# custom:
#   severity: warning
#   fix: >-
#     Under Argo CD use a Sync hook in a later wave. Under Helm use post-install, or a hook copy of the Secret with a lower weight.
package renderlint.rules.secret["hook-before-secret"]

import data.renderlint.lib.kube
import data.renderlint.lib.secrets

findings contains finding if {
	some reader in input.readers
	input.objects[reader.object].hook
	early(reader.object)

	# Nothing waits for the pods of a CronJob.
	input.objects[reader.object].kind != "CronJob"
	not reader.optional
	reader.via in {"env", "envFrom", "volume"}
	not kube.uncertain(reader.object)
	producers := secrets.producers(reader.namespace, reader.name)
	count(producers) > 0
	every producer in producers {
		input.objects[producer.object].unit == input.objects[reader.object].unit
		later(input.objects[producer.object], input.objects[reader.object])
	}
	finding := {
		"message": sprintf("hook %s reads Secret %s before it exists, so a fresh install never finishes", [kube.label(reader.object), reader.name]),
		"at": secrets.hook_at(reader.object),
		"related": [
			{"at": reader.name_at, "message": "it is read here"},
			{"at": kube.name_at(producers[0].object), "message": "it is made here, later"},
		],
	}
}

early(id) if "PreSync" in input.objects[id].hook.phases

early(id) if {
	"pre-install" in input.objects[id].hook.events
	secrets.under_helm(id)
}

later(producer, _) if not early(producer.id)

later(producer, reader) if producer.wave > reader.wave

later(producer, reader) if {
	secrets.under_helm(reader.id)
	producer.wave == reader.wave
	producer.name > reader.name
}
