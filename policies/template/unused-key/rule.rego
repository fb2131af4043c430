# METADATA
# title: An ExternalSecret fetches a key that its template drops
# description: |
#   A template with `data` or `templateFrom` replaces the fetched keys unless `mergePolicy` is `Merge`. A `secretKey`
#   that no template uses never reaches the Secret.
#
#   A template that uses the whole dot, or a `templateFrom` source that is not in Git, may use any key.
# custom:
#   severity: warning
#   fix: >-
#     Use the key in the template, set mergePolicy to Merge, or stop fetching it.
package renderlint.rules.template["unused-key"]

import data.renderlint.lib.kube
import data.renderlint.lib.templates
import data.renderlint.tables.templates as table

findings contains finding if {
	some kind in ["ExternalSecret", "ClusterExternalSecret"]
	some found in kube.objects("external-secrets.io", kind)
	fields := object.get(templates.by_object, found.id, [])
	used := {reference.name | some field in fields; some reference in field.analysis.references}
	some i, entry in templates.spec_of(found.id).data
	not entry.secretKey in used
	replaces_keys(templates.template_of(found.id))
	not may_use_any(found.id, fields)
	finding := {
		"message": sprintf("the template does not use %s, so it never reaches the Secret", [entry.secretKey]),
		"help": "use it in the template, set mergePolicy: Merge, or remove the entry",
		"at": kube.quoting(kube.at(found.id, array.concat(table.consumers[kind].spec, ["data", i, "secretKey"])), entry.secretKey),
		"topics": [sprintf("%s key %s", [found.id, entry.secretKey])],
	}
}

replaces_keys(template) if {
	object.get(template, "mergePolicy", "Replace") != "Merge"
	some field in ["data", "templateFrom"]
	count(template[field]) > 0
}

may_use_any(_, fields) if fields[_].analysis.whole

may_use_any(_, fields) if fields[_].analysis.error

may_use_any(id, _) if kube.uncertain(id)

may_use_any(id, _) if renderlint.unknown(templates.spec_of(id).data[_].secretKey)

may_use_any(id, _) if {
	some key, text in templates.template_of(id).data
	true in {contains(key, "{{"), regex.match(`^__\w+__$|^ENC\[|\{\{[^}]*__(unknown|masked)_`, text)}
}

may_use_any(id, _) if {
	some entry in templates.template_of(id).templateFrom
	not entry.literal
	not readable(id, entry)
}

readable(id, entry) if every item in entry.configMap.items {
	some source in templates.sources
	source.owner == id
	source.key == item.key
}
