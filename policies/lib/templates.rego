# The fields of final objects that a controller reads as Go templates.
package renderlint.lib.templates

import data.renderlint.lib.kube
import data.renderlint.tables.templates as table

# Each field has its object, place, text and engine, and the analysis of its text.
# Its role is template, or rewrite for a dataFrom transform.
fields := array.concat(
	[field_of(text.object, text, consumer.engine, role) |
		some text in texts
		consumer := table.consumers[text.kind]
		text.group == consumer.group
		role := role_of(consumer.engine, text.field)
		not recording(text)
	],
	[field_of(source.owner, text, "eso", "template") |
		some source in sources
		some text in input.braces
		text.object == source.object
		text.path[1] == source.key
	],
)

field_of(owner, text, engine, role) := {
	"object": owner, "at": {"object": text.object, "path": text.path}, "text": text.text,
	"engine": engine, "role": role, "analysis": renderlint.template(text.text, options[engine]),
}

by_object := {id: found |
	some id in {field.object | some field in fields}
	found := [field | some field in fields; field.object == id]
}

options := object.union(
	{name: {"variables": object.get(engine, "variables", [])} | some name, engine in table.engines},
	{"eso": {"delimiters": object.get(data.renderlint.config, "external_secrets_delimiters", [])}},
)

role_of(engine, field) := "template" if {
	regex.match(table.engines[engine].fields, field)
} else := "rewrite" if {
	regex.match(table.engines[engine].rewrite, field)
}

recording(text) if {
	text.kind == "PrometheusRule"
	not input.objects[text.object].manifest.spec.groups[text.path[2]].rules[text.path[4]].alert
}

default texts := []

texts := input.braces if not data.renderlint.config.external_secrets_delimiters[0]

texts := array.concat(
	[text | some text in input.braces; text.group != "external-secrets.io"],
	[{"object": id, "group": found.group, "kind": found.kind, "path": path, "field": renderlint.dotted(path), "text": text} |
		some id, found in input.objects
		found.group == "external-secrets.io"
		walk(found.manifest, [path, text])
		is_string(text)
		contains(text, left)
	],
) if {
	left := data.renderlint.config.external_secrets_delimiters[0]
}

# The template block and the spec of an External Secrets object.
template_of(id) := object.get(input.objects[id].manifest, table.consumers[input.objects[id].kind].template, {})

spec_of(id) := object.get(input.objects[id].manifest, table.consumers[input.objects[id].kind].spec, {})

# The keys of ConfigMaps and Secrets that templateFrom names.
sources contains {"owner": id, "object": holder.id, "key": item.key} if {
	some kind in ["ExternalSecret", "PushSecret"]
	some id in input.kinds[kind]
	some entry in template_of(id).templateFrom
	some field, holder_kind in {"configMap": "ConfigMap", "secret": "Secret"}
	some item in entry[field].items
	some holder in kube.objects("", holder_kind)
	holder.name == entry[field].name
	holder.namespace == input.objects[id].namespace
}

# The keys that an ExternalSecret fetches by name.
fetched(id) := {entry.secretKey | some entry in spec_of(id).data}

# The function names that an engine accepts.
functions[name] := accepted if {
	some name, engine in table.engines
	accepted := {function |
		some list in [
			table.builtin_functions, engine.functions,
			object.get(data.renderlint.config, "functions", []),
			[one | engine.sprig; some one in data.renderlint.tables.upstream.sprig],
		]
		some function in list
	}
}

engine_name(field) := table.engines[field.engine].name

# Whether a text's syntax cannot be judged yet.
unfinished(text) if renderlint.unknown(text)

unfinished(text) if regex.match(`\$\{[^{]`, text)

# An action written so that Helm prints it as it is.
escaped(action) := sprintf("{{ `%s` }}", [action]) if not contains(action, "`")

escaped(action) := sprintf("{{ %q }}", [action]) if contains(action, "`")
