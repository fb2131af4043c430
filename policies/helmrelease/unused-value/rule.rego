# METADATA
# title: A value is set that the chart does not read
# description: |
#   Helm accepts any key, so a misspelt, renamed or misplaced value does nothing. The key is not in the chart's
#   `values.yaml` or schema, and no template mentions it or takes a parent whole. A subchart's values go under its alias.
#
#   Without the chart, only a dotted key such as `image.tag:` is reported. Charts that take `.Values` whole are not judged.
#   Nor is a key that is in a schema which a `yaml-language-server` comment or a pre-commit hook binds to the file, or to
#   another values file of its folder.
# custom:
#   severity: warning
#   fix: >-
#     Use the chart's name for the value, or remove it.
package renderlint.rules.helmrelease["unused-value"]

import data.renderlint.lib.flux
import data.renderlint.lib.kube

findings contains finding if {
	some release in input.releases
	chart := input.charts[release.chart]
	chart.complete
	some layer in release.layers
	some path in renderlint.undeclared(layer.values, chart.known)
	not excused(release, layer, path)
	finding := {
		"message": sprintf("chart %s does not read %s, so it has no effect", [chart.name, renderlint.dotted(path)]),
		"help": help(chart, path),
		"at": place(layer, path),
		"unit": release.unit,
		"topics": [input.units[release.unit].declaration],
	}
}

findings contains finding if {
	some release in input.releases
	release.chart == ""
	some layer in release.layers
	some key, _ in layer.values
	contains(key, ".")
	parts := split(key, ".")
	parts[0] in (object.keys(layer.values) | {"image"})
	not regex.match(`\.(ya?ml|json|ini|conf|toml|cfg|xml|properties)$`, key)
	finding := {
		"message": sprintf("%s is one key with a dot in it, so it does not set %s under %s", [key, parts[1], parts[0]]),
		"help": "nest the keys",
		"at": place(layer, [key]),
		"unit": release.unit,
	}
}

place(layer, path) := kube.below(layer.at, path) if layer.target_path == ""

place(layer, _) := layer.at if layer.target_path != ""

help(chart, path) := sprintf("the nearest key there is %s", [near]) if {
	near := kube.slip(path[count(path) - 1], object.get(chart.known, array.slice(path, 0, count(path) - 1), {}))
} else := sprintf("the chart has it at %s", [min(homes)]) if {
	homes := {renderlint.dotted(known) | walk(chart.known, [known, _]); known[count(known) - 1] == path[count(path) - 1]}
	count(homes) == 1
} else := sprintf("the keys there are %s", [kube.listed(object.keys(object.get(chart.known, array.slice(path, 0, count(path) - 1), {})))])

# A null or an empty map sets nothing anyway.
excused(_, layer, path) if object.get(layer.values, path, null) in {null, {}}

excused(_, _, path) if kube.unresolved(renderlint.dotted(path))

# Another value reads it through tpl.
excused(release, _, path) if contains(release.templates[_].text, sprintf(".Values.%s", [path[0]]))

# The file has a schema of its own that declares the key, so another program reads it.
excused(_, layer, path) if object.get(layer.schema, path, null) != null

excused(_, layer, path) if {
	some depth, _ in path
	object.get(layer.schema, array.slice(path, 0, depth + 1), null) == true
}

# It holds a YAML anchor.
excused(_, _, path) if regex.match(`^(x-|[._])`, path[count(path) - 1])

excused(_, layer, path) if {
	content := object.get(layer.values, path, null)
	count(content) > {"object": 0, "array": 0, "string": 5}[type_name(content)]
	count(path) == 1
	walk(object.remove(layer.values, path), [_, other])
	copies(other, content)
}

# Several releases share the layer, or the template or patch that sets the key.
excused(_, layer, _) if count(charts_of_layer[layer.at]) > 1

excused(release, _, path) if {
	input.objects[input.units[release.unit].declaration].origin.release
	some sibling in siblings[input.units[release.unit].parent]
	sibling.chart != release.chart
	some layer in sibling.layers
	layer.at.object
	object.get(layer.values, path, null) != null
}

excused(release, _, path) if {
	some effect in flux.release_effects
	effect.object == input.units[release.unit].declaration
	effect.patch.target
	not regex.match(`^[\w.-]+$`, object.get(effect.patch.target, "name", ""))
	some change in effect.changes
	kube.starts_with(array.concat(["spec", "values"], path), change.path)
}

# Kustomize leaves $patch in a list as data.
excused(_, _, path) if path[count(path) - 1] == "$patch"

charts_of_layer := layer_index

layer_index[layer.at] contains release.chart if {
	some release in input.releases
	some layer in release.layers
}

siblings := sibling_index

sibling_index[input.units[release.unit].parent] contains release if some release in input.releases

copies(content, content)

copies(other, content) if {
	is_object(other)
	is_object(content)
	object.subset(other, content)
}
