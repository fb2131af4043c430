# METADATA
# title: An ApplicationSet mixes its two template dialects
# description: |
#   Without `goTemplate: true` a tag is a flat name, as in `{{path.basename}}`, and one with a dot in front is left as
#   it is. With it, each string is a Go template, and `{{name}}` or a chart's own `{{ include ... }}` fails the whole set.
#
#   In the default dialect, Go actions inside Helm values are for the chart, and are fine.
# custom:
#   severity: error
#   fix: >-
#     Use one dialect throughout. In Go mode, escape the chart's own templates.
package renderlint.rules.template["appset-dialect"]

import data.renderlint.lib.flux
import data.renderlint.lib.kube
import data.renderlint.lib.templates

strings_of := [text |
	input.kinds.ApplicationSet
	some text in input.braces
	text.kind == "ApplicationSet"
	text.group == "argoproj.io"
	text.path[1] in {"template", "templatePatch"}
]

go_mode(id) if input.objects[id].manifest.spec.goTemplate == true

findings contains finding if {
	some text in strings_of
	not go_mode(text.object)
	some action in renderlint.template(text.text, {}).actions
	regex.match(`^\{\{-?\s*(\.|(if|range|with|end|else|index)\b)|\|`, action.text)
	not for_chart(text, action.text)
	plain := regex.replace(action.text, `^(\{\{\s*)\.([\w.]+\s*\}\})$`, "$1$2")
	finding := in_set(text, action.text, {
		"message": sprintf("without goTemplate: true, Argo CD leaves %s as it is", [action.text]),
		"help": "drop the dot, or set goTemplate: true and use dots everywhere",
		"replacements": [plain | plain != action.text],
	})
}

findings contains finding if {
	some text in strings_of
	go_mode(text.object)
	not templates.unfinished(text.text)
	some fault in faults(renderlint.template(text.text, {}))
	dotted := regex.replace(fault.action, `^(\{\{\s*)([\w.]+\s*\}\})$`, "$1.$2")
	finding := in_set(text, fault.action, {
		"message": sprintf("with goTemplate: true, %s is an error (%s), so no Application is generated", [fault.action, fault.message]),
		"help": sprintf("start a parameter with a dot; escape what is for the chart: %s", [templates.escaped(fault.action)]),
		"replacements": [dotted | dotted != fault.action],
	})
}

findings contains finding if {
	some text in strings_of
	go_mode(text.object)
	some action in regex.find_n(`\{\{\s*\.path\s*\}\}`, text.text, 1)
	every generator in input.objects[text.object].manifest.spec.generators {
		generator.git
		not generator.git.pathParamPrefix
	}
	finding := in_set(text, action, {
		"message": sprintf("with goTemplate: true, .path is a map, so %s prints all of it", [action]),
		"help": "write .path.path",
		"replacements": [replace(action, ".path", ".path.path")],
		"hides": [{"rule": "render/failed", "topic": unit.id} | some unit in input.units; unit.parent == flux.declared[text.object]],
	})
}

in_set(text, action, details) := object.union(
	{
		"at": kube.quoting(kube.at(text.object, text.path), action),
		"hides": [{"rule": "render/failed", "topic": id} | id := flux.declared[text.object]],
	},
	details,
)

faults(analysis) := [analysis.error] if analysis.error

faults(analysis) := [{"action": call.action, "message": sprintf("no function %s", [call.name])} |
	some call in analysis.calls
	not call.name in templates.functions.appset
] if {
	not analysis.error
}

for_chart(text, action) if {
	regex.match(`\.(helm\.(values|valuesObject|parameters)|info)\b`, renderlint.dotted(text.path))
	not trim(action, "{}. ") in parameters(text.object)
}

parameters(id) := union({
{name | some name in generated[kind]} |
	walk(input.objects[id].manifest.spec.generators, [path, _])
	kind := path[count(path) - 1]
}) | {name |
	walk(input.objects[id].manifest.spec.generators, [path, _])
	name := regex.find_all_string_submatch_n(`\.elements\[\d+\]\.(.+)$|\.(values\..+)$`, renderlint.dotted(path), 1)[0][_]
}

generated := {"git": ["path", "path.path", "path.basename", "path.basenameNormalized"], "clusters": ["name", "nameNormalized", "server"]}
