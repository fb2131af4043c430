# METADATA
# title: A template uses a key that is not there
# description: |
#   The template of an ExternalSecret, a PushSecret, a SealedSecret or an alert names a key that its object does not
#   provide, usually after half a rename. External Secrets fails each sync and keeps the old Secret, also under
#   `default` or `if`. With `index`, and in a SealedSecret, a wrong value is written and nothing fails.
#
#   It fires only where all keys are known, so with `dataFrom` only for Alertmanager's own names, such as `.Alerts`.
# custom:
#   severity: error
#   fix: >-
#     Make the two names agree.
package renderlint.rules.template["missing-key"]

import data.renderlint.lib.kube
import data.renderlint.lib.secrets
import data.renderlint.lib.templates
import data.renderlint.tables.templates as table

findings contains finding if {
	some field in templates.fields
	some reference in field.analysis.references
	keys := provided(field.object, field.role)
	not reference.name in keys
	not excused(field, reference)
	not renderlint.unknown([reference.name, keys])
	certain(field.object, reference.name, keys)
	finding := {
		"message": sprintf("%s has no key %s, so %s", [kube.label(field.object), reference.name, outcome(field, reference)]),
		"help": help(field, reference, keys),
		"at": kube.quoting(field.at, reference.action),
		"object": field.object,
		"related": [{"at": at, "message": "the nearest key"} | at := key_at(field.object, renderlint.nearest(reference.name, keys).name)],
		"replacements": [renamed(reference, name) | name := sole_slip(reference.name, keys)],
		"hides": [{"rule": "template/unused-key", "topic": field.object}],
	}
}

findings contains finding if {
	some field in templates.fields
	some reference in field.analysis.references
	reference.fields[0]
	field.engine == "eso"
	not reference.index
	reference.name in provided(field.object, field.role)
	finding := {
		"message": sprintf("%s is a string and has no field %s, so External Secrets fails each sync", [reference.name, reference.fields[0]]),
		"help": sprintf("if it holds JSON, write (.%s | fromJson).%s", [reference.name, concat(".", reference.fields)]),
		"at": kube.quoting(field.at, reference.action),
		"object": field.object,
	}
}

# Whatever dataFrom fetches is a string, so it is not Alertmanager's list or map.
findings contains finding if {
	some field in templates.fields
	some reference in field.analysis.references
	reference.name in table.alertmanager_names
	field.engine == "eso"
	not provided(field.object, field.role)
	finding := {
		"message": sprintf(".%s is Alertmanager's, but External Secrets evaluates it first and fails each sync", [reference.name]),
		"help": sprintf("leave it for Alertmanager: %s", [templates.escaped(reference.action)]),
		"at": kube.quoting(field.at, reference.action),
		"object": field.object,
	}
}

provided(_, "rewrite") := {"value"}

provided(id, "template") := templates.fetched(id) if {
	input.objects[id].kind in {"ExternalSecret", "ClusterExternalSecret"}
	kube.empty(object.get(templates.spec_of(id), "dataFrom", null))
} else := secrets.closed_keys(input.objects[id].namespace, input.objects[id].manifest.spec.selector.secret.name) if {
	input.objects[id].kind == "PushSecret"
} else := object.keys(input.objects[id].manifest.spec.encryptedData) if {
	input.objects[id].kind == "SealedSecret"
} else := {name | some name in table.engines.prometheus.root} if {
	input.objects[id].kind == "PrometheusRule"
}

excused(_, reference) if {
	reference.guarded
	reference.index
}

excused(field, reference) if {
	reference.guarded
	field.engine == "sealed"
}

# Where the keys may come from values that are not at hand, only a close name is proof.
certain(id, _, keys) if {
	not kube.uncertain(id)
	count(keys) + count([1 | kube.unit_of(id).kind != "chart"]) > 0
}

certain(_, name, keys) if renderlint.nearest(name, keys).distance <= 4

outcome(field, reference) := `External Secrets writes "" in its place` if {
	field.engine == "eso"
	reference.index
} else := "the alert shows a template error in place of its text" if {
	field.engine == "prometheus"
} else := "External Secrets fails each sync and keeps the old Secret" if {
	field.engine == "eso"
	field.role == "template"
} else := "<no value> is written in its place"

help(field, reference, _) := sprintf("write $labels.%s", [reference.name]) if {
	field.engine == "prometheus"
	not lower(reference.name) in {"labels", "value"}
} else := sprintf(`write index . "%s"`, [dotted]) if {
	dotted := concat(".", array.concat([reference.name], reference.fields))
	dotted in provided(field.object, field.role)
} else := `there is no data map; write index . "key"` if {
	reference.name == "data"
} else := sprintf("use %s, or rename that key", [near.name]) if {
	keys := provided(field.object, field.role)
	unused := keys - {used.name | some other in templates.by_object[field.object]; some used in other.analysis.references}
	near := renderlint.nearest(reference.name, [list | some list in [unused, keys]; count(list) > 0][0])
} else := sprintf("add %s to the keys that it fetches", [reference.name])

key_at(id, key) := kube.quoting(kube.at(id, array.concat(table.consumers[input.objects[id].kind].spec, ["data", i, "secretKey"])), key) if {
	input.objects[id].kind in {"ExternalSecret", "ClusterExternalSecret"}
	i := min({i | some i, entry in templates.spec_of(id).data; entry.secretKey == key})
}

key_at(id, key) := kube.at(id, ["spec", "encryptedData", key]) if input.objects[id].kind == "SealedSecret"

sole_slip(name, keys) := near[0] if {
	near := [key | some key in keys; kube.slip(name, [key])]
	count(near) == 1
}

renamed(reference, name) := replace(reference.action, sprintf(`"%s"`, [reference.name]), sprintf(`"%s"`, [name])) if reference.index

renamed(reference, name) := replace(reference.action, concat("", [".", reference.name]), accessor) if {
	not reference.index
	accessor := {true: concat("", [".", name]), false: sprintf(`(index . "%s")`, [name])}[regex.match(`^[A-Za-z_]\w*$`, name)]
}
