# METADATA
# title: Substitution changes a value's type or text
# description: |
#   Flux substitutes in YAML text and then parses it again, and the quotes around `"${VAR}"` are gone by then. So `true`
#   or `8080` lands as a boolean or number where only a string is accepted, `1.10` becomes 1.1 and `0123` becomes 83,
#   and a value with `: ` or a leading `*` is no longer YAML.
#
#   Numbers and booleans that survive unchanged in Helm values are fine. A value from a Secret is never shown.
# custom:
#   severity: error
#   fix: >-
#     Define a variable quote as '"' and write ${quote}${VAR}${quote}.
package renderlint.rules.template["flux-retyped"]

import data.renderlint.lib.flux
import data.renderlint.lib.kube
import data.renderlint.tables.flux as table

findings contains finding if {
	some substitution in array.concat([one | some one in input.substitutions; one.altered], [one | some one in input.substitutions; one.becomes != ""])
	finding := {
		"message": problem(substitution),
		"help": sprintf(`define quote: '"' and write ${quote}%s${quote}`, [regex.replace(substitution.text, `(?s)\n.*`, " …")]),
		"at": kube.quoting(kube.at(substitution.object, substitution.path), substitution.text),
		"related": [{"at": at, "message": sprintf("%s is defined here", [expression.name])} |
			some expression in renderlint.variables(substitution.text)
			at := kube.unit_of(substitution.object).variables.defined[expression.name]
		],
	}
}

problem(substitution) := sprintf("after substitution %s is no longer valid YAML, so the Kustomization fails", [field(substitution)]) if {
	substitution.becomes == "invalid"
} else := sprintf("after substitution YAML reads %s as %s", [substitution.expected, shown(substitution)]) if {
	lossy(substitution)
	substitution.expected != ""
} else := sprintf("after substitution YAML reads %s as another value than the variable's", [field(substitution)]) if {
	lossy(substitution)
} else := sprintf("after substitution %s is a %s, and the API server accepts only a string", [field(substitution), substitution.becomes]) if {
	substitution.becomes != ""
	string_only(substitution)
}

shown(substitution) := "null" if substitution.becomes == "null"

shown(substitution) := substitution.result if substitution.becomes != "null"

field(substitution) := renderlint.dotted(substitution.path)

lossy(substitution) if {
	substitution.altered
	not regex.match(table.integer_fields, field(substitution))
}

string_only(substitution) if {
	not in_release_values(substitution)
	regex.match(table.string_fields, field(substitution))
}

string_only(substitution) if {
	input.objects[substitution.object].group == ""
	[input.objects[substitution.object].kind, substitution.path[0]] in {["ConfigMap", "data"], ["Secret", "stringData"]}
}

in_release_values(substitution) if {
	flux.in_values(substitution)
	substitution.path[0] == "spec"
}
