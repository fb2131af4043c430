# METADATA
# title: A placeholder reaches the cluster with nobody left to fill it
# description: |
#   The final object holds a Helm expression such as `{{ .Release.Name }}`, a Jinja placeholder in a field that cannot
#   hold one, or braces that a formatter split into `{ { .x } }` (a warning). Helm renders only `templates/`, and Flux
#   and Kustomize have no `{{ }}` pass, so the text is applied as it is.
#
#   Helm values, annotations, CRDs and manifests that no entry point applies are not judged, except for split braces.
# custom:
#   severity: error
#   fix: >-
#     Pass the value through tpl, move the expression out of the escape, or write the value itself.
package renderlint.rules.template["never-rendered"]

import data.renderlint.lib.flux
import data.renderlint.lib.kube
import data.renderlint.lib.templates
import data.renderlint.tables.templates as table

findings contains finding if {
	some place in helm_blind
	judged(place.object)
	some action in renderlint.template(place.text, {}).actions
	regex.match(table.helm_action, action.text)
	not regex.match("^\\{\\{-?\\s*[`\"]", action.text)
	finding := {
		"message": sprintf("Helm never evaluates %s, so it reaches the cluster as text", [action.text]),
		"help": helm_help(input.objects[place.object].origin),
		"at": kube.quoting(place.at, action.text),
		"object": place.object,
		"hides": [{"rule": rule, "topic": place.object} | some rule in ["template/invalid-syntax", "template/missing-key", "template/unused-key"]],
	}
}

findings contains finding if {
	some text in input.braces
	regex.match(literal_fields(text.kind), text.field)
	judged(text.object)
	placeholder := regex.find_n(`\{\{.*?\}\}|\{%.*?%\}`, text.text, 1)[0]
	not reported_as_helm(text, placeholder)
	finding := {
		"message": sprintf("nothing renders %s, so %s is applied with the braces in it", [placeholder, renderlint.dotted(text.path)]),
		"help": "write the value, or use a Flux variable or a patch",
		"at": kube.quoting(kube.at(text.object, text.path), placeholder),
	}
}

findings contains split_braces(kube.at(text.object, text.path), action, []) if {
	some text in input.braces
	contains(text.text, "{ {")
	some action in regex.find_n(split_action, text.text, -1)
}

findings contains object.union(split_braces(failure.at, action, [failure.id]), {"unit": failure.unit, "severity": "error"}) if {
	some failure in input.failures
	some action in regex.find_n(split_action, failure.source, 1)
}

split_action := `\{ \{-? *([.$]\w|(include|if|range|with|end|else|tpl|printf|toYaml|index|template)\b)[^{}\n]*\} \}`

split_braces(at, action, failures) := {
	"message": sprintf("the braces of %s are split, as formatters do, so no engine expands it", [action]),
	"help": sprintf("write %s, in quotes if the value starts with it", [joined]),
	"severity": "warning",
	"at": kube.quoting(at, action),
	"replacements": [joined, sprintf("'%s'", [joined])],
	"hides": [{"rule": "render/failed", "topic": id} | some id in failures],
} if {
	joined := strings.replace_n({"{ {": "{{", "} }": "}}"}, action)
}

judged(id) if {
	unit := kube.unit_of(id)
	not unit.assumed
	not unit.kind in {"manifests", "ApplicationSet"}
}

with_helm_action := [text | some text in input.braces; regex.match(table.helm_action, text.text)]

helm_blind contains object.filter(field, ["object", "at", "text"]) if {
	texts := {text.text | some text in with_helm_action}
	some field in templates.fields
	field.text in texts
}

helm_blind contains {"object": text.object, "at": kube.at(text.object, text.path), "text": text.text} if {
	some text in with_helm_action
	is_final(text)
}

is_final(text) if {
	text.kind in table.plain_kinds
	text.group in {"", "apps", "batch", "networking.k8s.io", "extensions"}
	not "annotations" in text.path
}

is_final(text) if {
	[text.group, text.kind] == ["", "ConfigMap"]
	input.objects[text.object].origin.release
	text.path[0] == "data"
	not flux.in_values(text)

	# A text that also uses names Helm lacks is for an engine with a .Values of its own, as Istio's injector is.
	not regex.match(`\{\{[^}]*[\s(]\.(ObjectMeta|Spec|MeshConfig|ProxyConfig)\b`, text.text)
}

reported_as_helm(text, placeholder) if {
	is_final(text)
	regex.match(table.helm_action, placeholder)
}

helm_help(origin) := "pass the value through tpl, or move the expression out of the escape" if origin.release

helm_help(origin) := "this file is no chart template, so write the value itself" if not origin.release

literal_fields(kind) := concat("|", [table.literal_fields[name] |
	some name in array.concat(["any", kind], ["workload" | kind in table.plain_kinds])
])
