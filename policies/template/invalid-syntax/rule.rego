# METADATA
# title: A template does not parse, or calls a function that its engine lacks
# description: |
#   The template of an ExternalSecret, a PushSecret, a SealedSecret or an alert is no valid Go template for that
#   engine, so the object is rejected or never syncs. Each engine has its own functions: Prometheus has no `upper`, and
#   External Secrets has no `include`. It also fires on an unquoted `{{` in a manifest, which YAML reads as a map.
#
#   Recording rules, the v1 engine of External Secrets and text with an unresolved variable are not judged. Add your
#   own functions under `templates.functions`.
# custom:
#   severity: error
#   fix: >-
#     Correct the action. Write `index . "a-b"` for a key with a dash, and quote a value that starts with {{.
package renderlint.rules.template["invalid-syntax"]

import data.renderlint.lib.kube
import data.renderlint.lib.templates
import data.renderlint.tables.templates as table

findings contains finding if {
	some field in templates.fields
	fault := field.analysis.error
	judged(field)
	fixes := [indexed(fault.action, quote) | some quote in ["\"", "`"]; regex.match(odd_key, fault.action)]
	finding := at_action(field, fault.action, sprintf("cannot parse %s (%s)", [fault.action, fault.message]), {
		"help": array.concat([sprintf("write %s", [fix]) | some fix in fixes], ["correct the action"])[0],
		"replacements": fixes,
	})
}

findings contains finding if {
	some field in templates.fields
	some call in field.analysis.calls
	not call.name in templates.functions[field.engine]
	judged(field)
	finding := at_action(field, call.action, sprintf("has no function %s", [call.name]), advice(field, call))
}

findings contains finding if {
	some failure in input.failures
	startswith(failure.message, "invalid YAML")
	startswith(failure.source, "{{")
	finding := {
		"message": sprintf("YAML reads the unquoted %s as a map, so the build fails", [failure.at.text]),
		"help": "put the whole value in quotes",
		"at": failure.at,
		"unit": failure.unit,
		"replacements": [sprintf("%s%s%s", [quote, failure.at.text, quote]) | some quote in ["\"", "'"]],
		"hides": [{"rule": "render/failed", "topic": failure.id}],
	}
}

at_action(field, action, problem, more) := object.union(
	{
		"message": sprintf("%s %s, so %s", [templates.engine_name(field), problem, outcome[field.engine]]),
		"at": kube.quoting(field.at, action),
		"object": field.object,
		"hides": [{"rule": "template/unused-key", "topic": field.object}],
	},
	more,
)

outcome := {"eso": "each sync fails", "sealed": "the Secret is never unsealed", "prometheus": "the whole rule object is rejected"}

judged(field) if {
	not templates.unfinished(field.text)
	not old_engine(field.object)

	# Of a Secret only the actions are known, which need not parse by themselves.
	not kube.is(field.at.object, "", "Secret")
}

old_engine(id) if templates.template_of(id).engineVersion == "v1"

old_engine(id) if {
	input.objects[id].kind == "ExternalSecret"
	endswith(input.objects[id].apiVersion, "/v1alpha1")
	not templates.template_of(id).engineVersion
}

# A key with a dash, or one that starts with a digit, after a dot.
odd_key := `(\{\{-?\s*|[\s(])(\$\w*)?\.(\w+(?:-\w+)+|\d+[A-Za-z_]\w*)`

indexed(action, quote) := tidy if {
	wrapped := regex.replace(action, odd_key, sprintf("${1}(index ${2}. %s${3}%s)", [quote, quote]))
	tidy := regex.replace(regex.replace(wrapped, `\(index (\$\w*)\. `, "(index $1 "), `^(\{\{-?\s*)\((index [^()]*)\)(\s*(\||-?\}\}))`, "$1$2$3")
}

advice(field, call) := found if {
	found := swap(call, table.engines[field.engine].renamed[call.name])
} else := swap(call, concat("", [".", call.name])) if {
	field.engine != "prometheus"
	regex.match(sprintf(`^\{\{-?\s*%s\s*(\||-?\}\})`, [call.name]), call.action)
} else := {"help": sprintf("if it is for a later engine, escape it: %s", [templates.escaped(call.action)])} if {
	not kube.slip(call.name, templates.functions[field.engine])
} else := {"help": sprintf("the nearest is %s", [kube.slip(call.name, templates.functions[field.engine])])}

swap(call, name) := {"help": sprintf("write %s", [action]), "replacements": [action]} if {
	action := regex.replace(call.action, sprintf(`([^.$\w])%s\b`, [call.name]), concat("", ["${1}", replace(name, "$", "$$")]))
}
