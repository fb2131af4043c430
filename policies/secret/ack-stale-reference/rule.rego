# METADATA
# title: ACK does not see a change to the Secret that it refers to
# description: |
#   The ACK controller compares only its own spec, so a new value under the same Secret name is never pushed to AWS. With
#   `--base` and the key, a value that really changed is an error.
#
#   A hashed name that reaches the field, or an immutable Secret, is fine.
# custom:
#   severity: warning
#   fix: >-
#     Use a secretGenerator with a nameReference for spec/secretString/name, a new name for each value, or a PushSecret.
package renderlint.rules.secret["ack-stale-reference"]

import data.renderlint.lib.kube
import data.renderlint.lib.secrets

findings contains finding if {
	some reader in input.readers
	reader.via == "secretString"
	producer := secrets.producers(reader.namespace, reader.name)[0]
	not input.objects[producer.object].origin.hashed
	finding := object.union(verdict(reader, producer), {
		"at": reader.name_at,
		"related": [{"at": kube.at(producer.object, producer.name_path), "message": "the Secret"}],
	})
}

verdict(reader, producer) := {
	"message": sprintf("%s of Secret %s changed and this spec did not, so AWS keeps the old value", [reader.key, reader.name]),
	"severity": "error",
	"stalls": [producer.object],
} if {
	some revision in input.revisions
	revision.object == producer.object
	reader.key in revision.changed_keys
	not spec_changed(reader.object)
} else := {"message": sprintf("Secret %s has a fixed name, so ACK will not push a new value of it to AWS", [reader.name])} if {
	not immutable(input.objects[producer.object].manifest)
}

immutable(manifest) if true in {object.get(manifest, path, false) | some path in [["immutable"], ["spec", "template", "immutable"], ["spec", "target", "immutable"]]}

spec_changed(id) if id in input.added

spec_changed(id) if {
	some revision in input.revisions
	revision.object == id
	object.remove(revision.before.manifest.spec, ["tags"]) != object.remove(input.objects[id].manifest.spec, ["tags"])
}
