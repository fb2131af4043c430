# METADATA
# title: An environment variable refers to one that is defined later
# description: |
#   The kubelet expands `$(NAME)` only from earlier entries of `env`, and otherwise leaves the text. A Helm `range` over
#   a map sorts the keys, so the order in the values does not count.
#
#   It is silent if `envFrom` may supply the name.
# custom:
#   severity: error
#   fix: >-
#     Put the entry after the one that it uses, or keep the entries in a list.
package renderlint.rules.template["env-order"]

import data.renderlint.lib.kube
import data.renderlint.lib.secrets

findings contains finding if {
	some text in input.dollars
	pod := input.objects[text.object].pod
	[list, index, section, position, field] := array.slice(text.path, count(pod), count(text.path))
	[section, field] == ["env", "value"]
	container := kube.value(text.object, pod)[list][index]
	some match in regex.find_all_string_submatch_n(`\$\(([\w.-]+)\)`, replace(text.text, "$$", ""), -1)
	first := min({i | some i, entry in container.env; entry.name == match[1]})
	first > position
	not supplied(input.objects[text.object].namespace, container, match[1])
	finding := {
		"message": sprintf("%s is defined after %s, so the container gets %s as text", [match[1], container.env[position].name, match[0]]),
		"help": sprintf("put %s first; a Helm range over a map sorts the keys", [match[1]]),
		"at": kube.quoting(kube.at(text.object, text.path), match[0]),
		"related": [{"at": kube.at(text.object, array.concat(pod, [list, index, "env", first, "name"])), "message": "it is defined here"}],
	}
}

supplied(namespace, container, name) if {
	some source in container.envFrom
	not lacks(namespace, source, trim_prefix(name, object.get(source, "prefix", "")))
}

lacks(namespace, source, name) if {
	keys := secrets.closed_keys(namespace, source.secretRef.name)
	not name in keys
}

lacks(namespace, source, name) if {
	some settings in kube.objects("", "ConfigMap")
	[settings.namespace, settings.name] == [namespace, source.configMapRef.name]
	not settings.manifest.data[name]
}
