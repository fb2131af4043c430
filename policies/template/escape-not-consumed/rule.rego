# METADATA
# title: An escape reaches an engine that takes it literally
# description: |
#   A Helm escape such as {{ `{{ .key }}` }} is still there in the final object, because no Helm pass removed it: the
#   file is no chart template, or the value is not passed through `tpl`. The controller runs its template once, so the
#   Secret or alert holds the text `{{ .key }}` and nothing reports an error.
#
#   An ExternalSecret that writes a template for a third engine, next to live actions, is fine.
# custom:
#   severity: error
#   fix: >-
#     Remove one layer of escaping, or pass the value through tpl.
package renderlint.rules.template["escape-not-consumed"]

import data.renderlint.lib.flux
import data.renderlint.lib.kube
import data.renderlint.lib.templates

findings contains finding if {
	some field in templates.fields
	some escape in field.analysis.escapes
	is_mistake(field, escape)
	finding := left_over(field.object, field.at, escape, templates.engine_name(field))
}

findings contains finding if {
	some text in input.braces
	contains(text.text, "legendFormat")
	not flux.in_values(text)
	some match in regex.find_all_string_submatch_n(`"legendFormat": *("(?:\\.|[^"\\])*")`, text.text, -1)
	some escape in renderlint.template(json.unmarshal(match[1]), {}).escapes
	finding := left_over(text.object, kube.at(text.object, text.path), escape, "Grafana")
}

# A value that is escaped for tpl lands in a Secret without passing through it.
findings contains finding if {
	input.kinds.Secret
	some text in input.braces
	[text.group, text.kind] == ["", "Secret"]
	not flux.in_values(text)
	some escape in renderlint.template(text.text, {}).escapes
	some release in input.releases
	release.id == input.objects[text.object].origin.release
	some template in release.templates
	contains(template.text, escape.source)
	finding := object.union(left_over(text.object, template.at, escape, "the application"), {"severity": "warning"})
}

left_over(id, at, escape, reader) := {
	"message": sprintf("nothing removes this escape, so %s prints %s as text", [reader, regex.replace(escape.printed, `(?s)\n.*`, " …")]),
	"help": sprintf("write %s", [regex.replace(escape.printed, `(?s)\n.*`, " …")]),
	"at": kube.quoting(at, escape.source),
	"object": id,
	"replacements": [escape.printed],
	"hides": [{"rule": "template/unused-key", "topic": id}],
}

is_mistake(field, _) if field.engine == "prometheus"

is_mistake(field, escape) if {
	some reference in renderlint.template(escape.printed, {}).references
	reference.name in provided(field)
}

is_mistake(field, _) if {
	not merges(field)
	every other in templates.by_object[field.object] {
		other.analysis.references == []
		not other.analysis.whole
	}
}

# No third engine has fields in capitals; a provider's keys often are.
is_mistake(field, escape) if {
	field.engine == "eso"
	field.analysis.references == []
	not contains(trim_space(field.text), "\n")
	some reference in renderlint.template(escape.printed, {}).references
	regex.match(`^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$`, reference.name)
}

merges(field) if templates.template_of(field.object).mergePolicy == "Merge"

provided(field) := templates.fetched(field.object) if field.engine == "eso"

provided(field) := object.keys(input.objects[field.object].manifest.spec.encryptedData) if field.engine == "sealed"
