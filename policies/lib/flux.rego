# HelmReleases, Kustomizations and substitution.
package renderlint.lib.flux

import data.renderlint.lib.kube

helm_group := "helm.toolkit.fluxcd.io"

kustomize_group := "kustomize.toolkit.fluxcd.io"

# The unit that each object declares.
declared := declared_index

declared_index[unit.declaration] := unit.id if {
	some unit in input.units
	unit.declaration != ""
	unit.kind in {"HelmRelease", "Kustomization", "ApplicationSet"}
}

# The release that each HelmRelease declares.
release_of := release_index

release_index[input.units[release.unit].declaration] := release if {
	some release in input.releases
	input.units[release.unit].kind == "HelmRelease"
}

# The ConfigMaps and Secrets that hold Helm values.
values_holders := {entry.source | some release in input.releases; some entry in release.values_from}

# Whether a string is Helm values, which a chart may yet pass through tpl.
in_values(text) if text.object in values_holders

in_values(text) if {
	input.objects[text.object].kind == "HelmRelease"
	text.path[1] == "values"
}

in_values(text) if input.objects[text.object].kind in {"Application", "ApplicationSet"}

# Each effect of a patch on a HelmRelease.
release_effects := [{"patch": patch, "object": effect.object, "changes": effect.changes} |
	some patch in input.patches
	some effect in patch.effects
	input.objects[effect.object].kind == "HelmRelease"
	input.objects[effect.object].group in {helm_group, "helm.fluxcd.io"}
]

# The spec fields that an object's API version declares.
spec_shape(id) := object_shape(input.objects[id].kind, input.objects[id].apiVersion).spec

object_shape(kind, version) := {
	"apiVersion": true, "kind": true, "metadata": true, "status": true, "sops": true,
	"spec": {true: beta_shapes, false: data.renderlint.tables.upstream.specs}[contains(version, "beta")][kind],
}

beta_shapes := object.union(data.renderlint.tables.upstream.specs, data.renderlint.tables.flux.removed)

field_names contains path[count(path) - 1] if walk(beta_shapes, [path, _])

# The undeclared fields of a HelmRelease or a Kustomization.
undeclared(found) := renderlint.undeclared(found.manifest, object_shape(found.kind, found.apiVersion))

# The declared sibling that an undeclared key is a misspelling of.
meant(id, path) := near.name if {
	key := path[count(path) - 1]
	parents := [step | some step in array.slice(path, 0, count(path) - 1); is_string(step)]
	near := renderlint.nearest(key, object.get({"spec": spec_shape(id)}, parents, {}))
	near.distance <= max([2, count(key) / 3])
	near.distance * 2 < count(key)
}

# The declared paths at which a key would be valid.
homes(id, key) := {renderlint.dotted(path) |
	walk({"spec": spec_shape(id)}, [path, _])
	path[count(path) - 1] == key
}

# Whether something in the cluster changes Kustomizations on admission, which is how variables are made global.
mutated if {
	some kind in ["MutatingWebhookConfiguration", "MutatingAdmissionPolicy", "MutatingPolicy", "ClusterPolicy"]
	some id in input.kinds[kind]
	text := json.marshal(input.objects[id].manifest)
	regex.match(`kustomize\.toolkit\.fluxcd\.io|"Kustomization"`, text)
	regex.match(`MutatingWebhookConfiguration|substitute`, text)
}

mutated if regex.match(`(kustomiz|flux).*mutat`, input.units[_].name)

# Each ${...} that Flux met and had no variable for, or could not parse.
unresolved := [{"of": substitution, "expression": expression, "unit": unit} |
	some substitution in input.substitutions
	unit := input.objects[substitution.object].unit
	defined := input.units[unit].variables.defined
	some expression in renderlint.variables(substitution.text)
	not defined[expression.name]
]

expression_at(use) := kube.quoting(kube.at(use.of.object, use.of.path), use.expression.text)

# Whether the container, or the part of the values, that a string is in sets a variable in its environment.
sets_env(text, name) if {
	some depth in numbers.range(1, count(text.path) - 1)
	holder := kube.value(text.object, array.slice(text.path, 0, depth))
	some key, entry in holder.env
	setting := env_value(key, entry, name)
	not kube.starts_with(text.path, array.concat(array.slice(text.path, 0, depth), ["env", key]))
	not passes_on(setting, name)
}

env_value(name, entry, name) := entry

env_value(key, entry, name) := object.get(entry, "value", "") if {
	is_number(key)
	entry.name == name
}

# X: ${X} hands on Flux's variable, and says nothing about run time.
passes_on(setting, name) if contains(setting, sprintf("__unknown_%s__", [name]))

passes_on(setting, name) if contains(setting, sprintf("${%s", [name]))
