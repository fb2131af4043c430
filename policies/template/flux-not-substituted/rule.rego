# METADATA
# title: A Flux variable is never substituted
# description: |
#   `${NAME}` stays in the applied object. A Kustomization does not inherit `postBuild` from its parent, Flux does nothing
#   when no variable is defined (not even defaults), and a generated Secret is base64 before Flux sees it. Likewise
#   `$${NAME}` keeps both dollars where Flux does not substitute.
#
#   Scripts and configuration are judged only if a parent defines the name. If something outside Git evidently
#   substitutes, such as an admission webhook, the cluster gets one note.
# custom:
#   severity: error
#   fix: >-
#     Add postBuild to the Kustomization that builds the object, or use stringData or a ConfigMap.
package renderlint.rules.template["flux-not-substituted"]

import data.renderlint.lib.flux
import data.renderlint.lib.kube

left_alone := [text |
	some text in input.dollars
	input.objects[text.object].applier == "flux-kustomize"
	not kube.unit_of(text.object).assumed
	not substituted(text.object)
]

substituted(id) if {
	kube.unit_of(id).variables.runs
	not disabled(id)
}

disabled(id) if kube.marked(id, "kustomize.toolkit.fluxcd.io/substitute", "disabled")

stranded := [{"text": text, "expression": expression, "unit": input.objects[text.object].unit} |
	some text in left_alone
	not in_patch(text)
	some expression in renderlint.variables(text.text)
	expression.error == ""
	is_for_flux(text, expression.name)
]

in_patch(text) if {
	input.objects[text.object].kind == "Kustomization"
	text.path[1] == "patches"
}

is_for_flux(text, _) if {
	not flux.in_values(text)
	some pattern in [data.renderlint.tables.flux.literal_fields, data.renderlint.tables.flux.integer_fields]
	regex.match(pattern, renderlint.dotted(text.path))
	not text.path[0] in {"data", "stringData"}
}

is_for_flux(text, name) if {
	some ancestor in graph.reachable(parents, [kube.unit_of(text.object).parent])
	input.units[ancestor].variables.defined[name]
	not disabled(text.object)
	not flux.sets_env(text, name)
}

parents := {id: [unit.parent] | some id, unit in input.units}

substituting := {id | some id, unit in input.units; unit.variables}

substituted_elsewhere if flux.mutated

substituted_elsewhere if {
	count(substituting) == 0
	count({text.object | some text in left_alone; regex.match(`(^|[^$])\$\{[A-Z]\w*\}`, text.text)}) >= 5
	count({use.text.object | some use in stranded}) >= 2
}

substituted_elsewhere if {
	count({use.unit | some use in stranded}) >= max([5, count(substituting) + 1])
}

findings contains finding if {
	substituted_elsewhere
	finding := {
		"message": "many objects hold variables that no postBuild substitutes, so something outside Git is taken to do it",
		"help": "if nothing does, add postBuild to their Kustomizations",
		"severity": "note",
		"at": kube.at(stranded[0].text.object, stranded[0].text.path),
	}
}

findings contains finding if {
	not substituted_elsewhere
	some use in stranded
	not disabled(use.text.object)
	unit := input.units[use.unit]
	names := {other.expression.name | some other in stranded; other.unit == unit.id}
	finding := {
		"message": sprintf("Kustomization %s %s, so ${...} is applied as text: %s", [unit.name, cause(unit), kube.listed(names)]),
		"help": "give it a postBuild that defines at least one variable; a parent's is not inherited",
		"at": cause_at(unit),
		"unit": unit.id,
		"related": [{"at": use_at(use), "message": sprintf("%s stays as it is", [use.expression.text])}],
	}
}

findings contains finding if {
	some use in stranded
	disabled(use.text.object)
	finding := {
		"message": sprintf("substitution is disabled for this object, so %s is applied as text", [use.expression.text]),
		"help": "write the value, or enable substitution and escape the other variables",
		"at": use_at(use),
	}
}

findings contains finding if {
	some text in input.dollars
	text.path[0] == "data"
	kube.is(text.object, "", "Secret")
	substituted(text.object)
	some expression in renderlint.variables(text.text)
	kube.unit_of(text.object).variables.defined[expression.name]
	finding := {
		"message": sprintf("the Secret's data is base64 before Flux substitutes, so %s stays in it", [expression.text]),
		"help": "use a Secret with stringData, or a ConfigMap",
		"at": use_at({"text": text, "expression": expression}),
	}
}

findings contains finding if {
	not substituted_elsewhere
	some text in left_alone
	kube.is(text.object, "", "ConfigMap")
	is_script_or_dashboard(text)
	some escape in regex.find_n(`\$\$\{\w+\}`, text.text, 1)
	finding := {
		"message": sprintf("Flux does not substitute this object, so %s keeps both dollars", [escape]),
		"help": sprintf("write %s", [substring(escape, 1, -1)]),
		"at": kube.quoting(kube.at(text.object, text.path), escape),
		"replacements": [substring(escape, 1, -1)],
	}
}

use_at(use) := kube.quoting(kube.at(use.text.object, use.text.path), use.expression.text)

cause(unit) := "defines no variable, and then Flux substitutes nothing" if unit.variables

cause(unit) := "has no postBuild" if not unit.variables

cause_at(unit) := kube.below(unit.at, ["spec", "postBuild"]) if unit.variables

cause_at(unit) := kube.unit_at(unit) if not unit.variables

is_script_or_dashboard(text) if regex.match(`^#!.*sh\b`, text.text)

is_script_or_dashboard(text) if endswith(text.path[1], ".sh")

is_script_or_dashboard(text) if {
	startswith(text.text, "{")
	contains(text.text, `"panels"`)
}
