# METADATA
# title: Helm evaluates a placeholder that is meant for someone else
# description: |
#   A placeholder for External Secrets, Prometheus, Alertmanager or another engine stands unescaped in a chart
#   template, or in a value or file that the chart passes through `tpl`. Helm evaluates it first. It finds no such name
#   and writes an empty string, drops a `range` body, or fails. A slip such as `.image` for `.Values.image` looks the same.
#
#   Names under a rebound dot, names that the chart adds with `set`, and `tpl` with a context of its own are fine.
#   Vendored dependencies are not checked.
# custom:
#   severity: error
#   fix: >-
#     Escape it once for each Helm pass, as {{ `{{ .key }}` }}. If Helm should fill it, start it with .Values.
package renderlint.rules.template["unescaped-in-helm"]

import data.renderlint.lib.kube
import data.renderlint.lib.templates
import data.renderlint.tables.templates as table

findings contains finding if {
	some key, chart in input.charts
	some reference in chart.references
	live(chart, reference)
	some release in input.releases
	release.chart == key
	finding := object.union(evaluated(release, reference), rendered_object(release, reference.at.file))
}

findings contains evaluated(release, reference) if {
	some release in input.releases
	some template in release.templates
	some reference in template.evaluated
	live(input.charts[release.chart], reference)
}

# The render fails on the placeholder itself, in a template or in a text given to tpl.
findings contains finding if {
	some failure in input.failures
	failure.release != ""
	some culprit in culprits(failure)
	finding := {
		"message": sprintf("Helm evaluates %s and fails, so nothing of the release is applied", [culprit.action]),
		"help": sprintf("leave it for the next engine: %s", [templates.escaped(culprit.action)]),
		"at": kube.quoting(culprit.at, culprit.action),
		"unit": failure.unit,
		"replacements": [templates.escaped(culprit.action) | not opens_block(culprit.action)],
		"hides": [{"rule": "render/failed", "topic": failure.id}],
	}
}

findings contains finding if {
	some failure in input.failures
	failure.cause == "syntax"
	malformed_escape(failure)
	finding := {
		"message": sprintf("an escape on this line has a lost or stray brace, so Helm fails: %s", [regex.replace(failure.message, `^.*?: `, "")]),
		"help": "write the whole placeholder as one escape: {{ `{{ $labels.name }}` }}",
		"at": failure.at,
		"unit": failure.unit,
		"hides": [{"rule": "render/failed", "topic": failure.id}],
	}
}

# An escape that Helm accepts and that prints a broken template, whether or not any values turn it on.
findings contains finding if {
	some key, chart in input.charts
	some escape in chart.odd_escapes
	problem := brace_slip(escape.at.text, escape.printed)
	some release in input.releases
	release.chart == key
	finding := {
		"message": sprintf("an escape here %s, so the next engine cannot parse what Helm prints", [problem]),
		"help": "write the whole placeholder as one escape: {{ `{{ $labels.name }}` }}",
		"at": escape.at,
		"unit": release.unit,
		"hides": [{"rule": "template/invalid-syntax", "topic": escape.at.file}],
	}
}

# With one brace lost from {{`{{`}} .a {{`}}`}}, Helm takes the middle for a string.
brace_slip(source, _) := "has lost an opening brace" if regex.match("^\\{\\{`\\}\\}[^`]*\\{\\{`\\}\\}", source)

brace_slip(_, printed) := "has a stray closing brace" if regex.match("^\\{\\{ *[$.][^{}\"`']*\\w\\} +\\}\\}$", printed)

live(chart, reference) if {
	not reference.name in chart.set_keys
	not reference.comment
}

evaluated(release, reference) := {
	"message": message(reference),
	"help": help(input.charts[release.chart], reference),
	"at": reference.at,
	"unit": release.unit,
	"replacements": [templates.escaped(reference.action) |
		not reference.block
		not reference.escaped
		not is_value(input.charts[release.chart], reference)
	],
	"hides": array.concat(
		[{"rule": "template/unused-key", "topic": release.unit}],
		[{"rule": "render/failed", "topic": failure.id} |
			some failure in input.failures
			failure.release == release.id
			failure.at.file == reference.at.file
			failure.at.line == reference.at.line
		],
	),
}

message(reference) := sprintf("the chart passes this through tpl twice, so Helm evaluates the escaped %s", [reference.action]) if {
	reference.escaped
} else := sprintf("Helm evaluates %s, finds no .%s and skips the block", [reference.action, reference.name]) if {
	reference.block
} else := sprintf("Helm's root context has no .%s, so it is empty here", [reference.name]) if {
	inside_helm_code(reference)
} else := sprintf(`Helm evaluates %s and writes ""`, [reference.action])

help(_, reference) := "drop one of the tpl calls, or escape it twice" if {
	reference.escaped
}

help(chart, reference) := sprintf("write .Values.%s; or, if it is for another engine, escape it", [trim_prefix(reference.name, "Values")]) if {
	not reference.escaped
	is_value(chart, reference)
}

help(chart, reference) := sprintf("leave it for the next engine: %s%s", [templates.escaped(reference.action), rest]) if {
	not reference.escaped
	not is_value(chart, reference)
	rest := {true: ", and likewise up to its end", false: ""}[reference.block]
}

is_value(chart, reference) if chart.defaults[reference.name]

is_value(_, reference) if inside_helm_code(reference)

inside_helm_code(reference) if regex.match(table.helm_action, reference.action)

rendered_object(release, file) := {"object": ids[0]} if {
	ids := [id | some id, found in input.objects; found.origin.release == release.id; found.origin.at.file == file]
	count(ids) == 1
} else := {}

culprits(failure) := [{"action": action.text, "at": text.at} |
	not malformed_escape(failure)
	some text in texts(failure)
	some action in renderlint.template(text.text, {}).actions
	fails_on(failure, action.text)
]

texts(failure) := [{"text": failure.source, "at": failure.at}] if failure.cause == "syntax"

texts(failure) := [template |
	some release in input.releases
	release.id == failure.release
	some template in release.templates
] if {
	failure.cause == "template"
}

fails_on(failure, action) if {
	variable := regex.find_all_string_submatch_n(`undefined variable "(\$\w+)"`, failure.message, 1)[0][1]
	variable in table.engines.prometheus.variables
	contains(action, variable)
	not is_escape(action)
}

fails_on(failure, action) if {
	name := regex.find_all_string_submatch_n(`function "(\w+)" not defined`, failure.message, 1)[0][1]
	regex.match(sprintf(`[^.$\w]%s\b`, [name]), action)
	not is_escape(action)
	foreign_function(name, action)
}

fails_on(failure, action) if {
	culprit := regex.find_all_string_submatch_n(`: ([^\s:]+): (nil pointer|invalid value)`, failure.message, 1)[0][1]
	contains(action, culprit)
	some reference in renderlint.template(action, {}).references
	not reference.name in {"Values", "Release", "Chart", "Files", "Capabilities", "Template", "Subcharts"}
}

foreign_function(name, _) if name in table.foreign_names

foreign_function(name, _) if name in table.engines[_].functions

# A bare word, as a legend label or a Jinja variable is. Values without its dot is Helm's own.
foreign_function(name, action) if {
	regex.match(`^\{\{-?\s*[a-z_][\w.]*\s*-?\}\}$`, action)
	not regex.match(`^(end|else)`, name)
}

is_escape(action) if regex.match("^\\{\\{-?\\s*(printf? )?[`\"]", action)

opens_block(action) if regex.match(`^\{\{-?\s*(if|range|with|else)\b`, action)

malformed_escape(failure) if {
	failure.release != ""
	regex.match("[`\"]\\{\\{|\\}\\}[`\"] ?\\}", failure.source)
	broken := regex.replace(failure.source, "\\{\\{-?\\s*(printf? )?(`[^`]*`|\"(\\\\.|[^\"\\\\])*\")\\s*-?\\}\\}", "")
	regex.match("[`\"]\\{\\{ ?[`\"]|[`\"]\\}\\}[`\"]|`\\{\\{|\\}\\}`", broken)
}
