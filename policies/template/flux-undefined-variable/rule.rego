# METADATA
# title: Flux substitutes a variable that it does not have
# description: |
#   With `postBuild`, Flux replaces every `${NAME}` in an object, also in scripts, regular expressions and Helm values.
#   An undefined one fails the Kustomization from Flux 2.9 on, and becomes "" before. One with a default, such as
#   `${THREADS:-2}`, is baked in although the container sets it at run time.
#
#   Where a source of variables is not in Git, or an admission webhook changes Kustomizations, it is a warning, and only
#   with evidence that the name is meant for run time.
# custom:
#   severity: error
#   fix: >-
#     Define the variable, or write $${NAME} to leave it for run time.
package renderlint.rules.template["flux-undefined-variable"]

import data.renderlint.lib.flux
import data.renderlint.lib.kube
import data.renderlint.lib.operators
import data.renderlint.lib.secrets

undefined := [use |
	some use in flux.unresolved
	use.expression.error == ""
	not "changes" in input.units[use.unit].gaps
	not harmless(use)
]

# The controller in Git predates strict substitution.
lenient if semver.compare(operators.images(`/kustomize-controller:v(\d+\.\d+\.\d+)`)[_].version, "1.9.0") < 0

harmless(use) if {
	lenient
	input.objects[use.of.object].kind == "CustomResourceDefinition"
}

findings contains finding if {
	some use in undefined
	variables := object.union(input.units[use.unit].variables, {"open": true | flux.mutated})
	finding := object.union(advice(use, variables), {
		"severity": severity(use, variables),
		"message": message(use, variables),
		"at": flux.expression_at(use),
	})
}

severity(use, variables) := "error" if {
	regex.match(`^\d`, use.expression.name)
} else := "warning" if {
	variables.open
	for_run_time(use)
} else := "warning" if {
	not variables.open
	may_mean_empty(use)
} else := "error" if {
	not variables.open
	needs_value(use)
}

# A whole value that becomes null under an old controller can be the author's way to say "unset".
may_mean_empty(use) if {
	lenient
	not use.expression.has_default
	regex.match(sprintf(`(?m)(^|: )"?\$\{%s\}"?$`, [use.expression.name]), use.of.text)
	not kube.slip(use.expression.name, input.units[use.unit].variables.defined)
}

needs_value(use) if not use.expression.has_default

needs_value(use) if set_nearby(use)

message(use, variables) := sprintf("%s looks meant for run time, but Flux substitutes it first", [use.expression.text]) if {
	variables.open
	not regex.match(`^\d`, use.expression.name)
} else := sprintf("Flux replaces %s with its default, so the value set at run time is never read", [use.expression.text]) if {
	use.expression.has_default
} else := sprintf("Flux has no variable %s, so the Kustomization fails (before Flux 2.9 it wrote \"\")", [use.expression.name]) if {
	variables.strict
	not lenient
} else := sprintf("Flux has no variable %s, so it writes \"\" (and from Flux 2.9 on it fails)", [use.expression.name])

advice(use, variables) := {"help": sprintf("write %s to leave it for run time", [escaped]), "replacements": [escaped]} if {
	true in {regex.match(`^\d`, use.expression.name), count([1 | for_run_time(use)]) > 0}
	escaped := concat("", ["$", use.expression.text])
} else := {
	"help": sprintf("the nearest defined name is %s", [near]),
	"related": [{"at": variables.defined[near], "message": sprintf("%s is defined here", [near])}],
	"replacements": [replace(use.expression.text, use.expression.name, near) |
		count([name | some name, _ in variables.defined; kube.slip(use.expression.name, [name])]) == 1
	],
} if {
	near := kube.slip(use.expression.name, variables.defined)
} else := {"help": sprintf("define it in postBuild, or write $%s to leave it for run time", [use.expression.text])}

for_run_time(use) if set_nearby(use)

for_run_time(use) if {
	some reader in input.readers
	reader.object == use.of.object
	reader.via == "envFrom"
	some producer in secrets.producers(reader.namespace, reader.name)
	use.expression.name in producer.keys
}

for_run_time(use) if {
	some settings in kube.objects("", "ConfigMap")
	setting := settings.manifest.data[use.expression.name]
	settings.namespace == input.objects[use.of.object].namespace
	settings.id != use.of.object
	not flux.passes_on(setting, use.expression.name)
	walk(input.objects[use.of.object].manifest, [path, settings.name])
	array.slice(path, count(path) - 2, count(path)) == ["configMapRef", "name"]
}

set_nearby(use) if flux.sets_env(use.of, use.expression.name)

# The same script assigns it, from something other than itself.
set_nearby(use) if {
	name := use.expression.name
	strings.count(use.of.text, name) > strings.count(use.of.text, concat("", ["${", name]))
	some assignment in regex.find_n(sprintf(`(?m)(^|[\s;(])(%s=.*|for %s in\b|read( -\w+)* %s\b)`, [name, name, name]), use.of.text, -1)
	not contains(assignment, sprintf("${%s", [name]))
}
