# METADATA
# title: A field of a secret spec is at the wrong level, or is missing
# description: |
#   A file stands directly under an ExternalSecret's `target.template`, where it belongs under `data`; or a `secretKeyRef`
#   has no name or no key. The API server rejects the object, or drops the field.
# custom:
#   severity: error
#   fix: >-
#     Move the field under data, or add what is missing.
package renderlint.rules.secret["misplaced-field"]

import data.renderlint.lib.kube

declared := {"type", "engineVersion", "metadata", "mergePolicy", "data", "templateFrom"}

findings contains finding if {
	some found in kube.objects("external-secrets.io", "ExternalSecret")
	some key in (object.keys(found.manifest.spec.target.template) - declared)
	finding := {
		"message": sprintf("a template has no field %s, so it is rejected or dropped and never reaches the Secret", [key]),
		"help": help(key),
		"at": kube.at(found.id, ["spec", "target", "template", key]),
		"hides": [{"rule": rule, "topic": found.id} | some rule in ["template/unused-key", "secret/key-not-produced"]],
	}
}

findings contains finding if {
	some reader in input.readers
	"" in {reader.name, reader.key}
	[reader.via, reader.in_values] == ["env", false]
	some field in ["name", "key"]
	reader[field] == ""
	path := array.slice(reader.name_at.path, 0, count(reader.name_at.path) - 1)
	not awaits_value(reader.object, array.concat(path, [field]))
	finding := {
		"message": sprintf("this secretKeyRef has no %s, so the API server rejects %s", [field, kube.label(reader.object)]),
		"help": sprintf("add the %s", [field]),
		"at": kube.at(reader.object, path),
	}
}

help(key) := found if {
	found := sprintf("the field is called %s", [kube.slip(key, declared)])
} else := "move it under metadata" if {
	key in {"labels", "annotations"}
} else := "move it under data"

# The template has the field, and only the value for it is not at hand.
awaits_value(id, path) if {
	object.get(input.objects[id].manifest, path, "absent") != "absent"
	kube.unit_of(id).kind == "chart"
}

awaits_value(id, _) if kube.uncertain(id)
