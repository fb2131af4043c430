# The fields of final objects that a controller reads as Go templates.
package renderlint.lib.templates

import data.renderlint.lib.kube
import data.renderlint.tables.templates as table

# Each field has its object, place, text and engine, and the analysis of its text.
# Its role is template, or rewrite for a dataFrom transform.
fields := [field |
	some candidate in candidates
	consumer := table.consumers[input.objects[candidate.owner].kind]
	engine := table.engines[consumer.engine]
	field := {
		"object": candidate.owner,
		"at": kube.at(candidate.text.object, candidate.text.path),
		"text": candidate.text.text,
		"engine": consumer.engine,
		"role": candidate.role,
		"analysis": renderlint.template(candidate.text.text, options(consumer.engine, object.get(engine, "variables", []))),
	}
]

by_object := {id: found |
	some id in {field.object | some field in fields}
	found := [field | some field in fields; field.object == id]
}

options("eso", _) := {"delimiters": object.get(data.renderlint.config, "external_secrets_delimiters", [])}

options(engine, variables) := {"variables": variables} if engine != "eso"

candidates := array.concat(
	[{"owner": text.object, "text": text, "role": role} |
		some text in texts
		consumer := table.consumers[input.objects[text.object].kind]
		input.objects[text.object].group == consumer.group
		role := role_of(consumer.engine, renderlint.dotted(text.path))
		not recording(text)
	],
	[{"owner": source.owner, "text": text, "role": "template"} |
		some source in sources
		some text in input.braces
		text.object == source.object
		text.path[1] == source.key
	],
)

role_of(engine, path) := "template" if regex.match(table.engines[engine].fields, path)

role_of("eso", path) := "rewrite" if regex.match(table.engines.eso.rewrite, path)

recording(text) if {
	input.objects[text.object].kind == "PrometheusRule"
	not input.objects[text.object].manifest.spec.groups[text.path[2]].rules[text.path[4]].alert
}

default texts := []

texts := input.braces if not data.renderlint.config.external_secrets_delimiters[0]

texts := array.concat(
	[text | some text in input.braces; input.objects[text.object].group != "external-secrets.io"],
	[{"object": id, "path": path, "text": text} |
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
