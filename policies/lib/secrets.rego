# Who produces each Secret, with which keys, and who reads it.
package renderlint.lib.secrets

import data.renderlint.lib.kube

# Producers and readers by namespace and name. A reader that is optional never counts.
# OPA evaluates a partial rule again for each key that is looked up, and a complete one once.
produced := producer_index

producer_index[producer.namespace][producer.name] contains i if some i, producer in input.producers

read := reader_index

reader_index[reader.namespace][reader.name] contains i if {
	some i, reader in input.readers
	not reader.optional
}

producers(namespace, name) := [input.producers[i] |
	some place in {namespace, "*"}
	some i in produced[place][name]
]

readers(namespace, name) := [input.readers[i] | some i in read[namespace][name]]

# The Secret objects, as opposed to objects that make one.
plain := [producer | some producer in input.producers; producer.kind == "Secret"]

is_hook(id) if input.objects[id].hook

under_helm(id) if input.objects[id].applier in {"helm", "flux-helm"}

under_argo(id) if input.objects[id].applier == "argocd"

hook_at(id) := kube.at(id, ["metadata", "annotations", input.objects[id].hook.annotation])

has_event(id, event) if input.objects[id].hook.events[_] in {sprintf("pre-%s", [event]), sprintf("post-%s", [event])}

install_only(id) if {
	has_event(id, "install")
	not has_event(id, "upgrade")
}

random_fields(id) := [field |
	some field in input.objects[id].random
	field.path[0] in {"data", "stringData"}
	count(field.path) == 2
]

random_keys(id) := {field.path[1] | some field in random_fields(id)}

creation_policy(id) := object.get(input.objects[id].manifest, ["spec", "target", "creationPolicy"], "Owner")

# The keys of a Secret, if Git tells all of them.
closed_keys(namespace, name) := {key | some producer in found; some key in producer.keys} if {
	found := producers(namespace, name)
	some first in found
	not only_adds(first)
	every producer in found {
		not producer.open
		not kube.uncertain(producer.object)
		not filled_elsewhere(producer.object)
	}
}

only_adds(producer) if creation_policy(producer.object) in {"Merge", "CreateOrMerge"}

only_adds(producer) if kube.annotation(producer.object, "sealedsecrets.bitnami.com/patch")

filled_elsewhere(id) if kube.value(id, ["type"]) == "kubernetes.io/service-account-token"

filled_elsewhere(id) if replicated(id)

filled_elsewhere(id) if kube.annotation(id, "secret-generator.v1.mittwald.de/autogenerate")

replicated(id) if {
	some path in [[], ["spec", "template"], ["spec", "target", "template"]]
	some key, _ in object.get(input.objects[id].manifest, array.concat(path, ["metadata", "annotations"]), {})
	regex.match(`replicator\.|reflector\.|kubed\.appscode\.com/sync`, key)
}

replicated(id) if {
	some key, _ in input.objects[id].manifest.spec.secretTemplate.annotations
	regex.match(`replicator\.|reflector\.`, key)
}

# The Secrets that each Role may write by name.
writable contains {"role": role.id, "namespace": role.namespace, "name": name} if {
	some role in kube.objects("rbac.authorization.k8s.io", "Role")
	some rule in role.manifest.rules
	rule.resources[_] in {"secrets", "*"}
	rule.verbs[_] in {"update", "patch", "*"}
	some name in rule.resourceNames
}

# The units whose objects count as one build with an object: its own, and for a release's, the declaring one.
build_of(id) := {unit.id, unit.parent} if {
	unit := kube.unit_of(id)
	unit.kind == "HelmRelease"
} else := {input.objects[id].unit}

# Whether two names differ by a -word suffix on either, or by at most two characters.
near(a, b) if {
	some pair in [[a, b], [b, a]]
	startswith(pair[0], concat("", [pair[1], "-"]))
	regex.match(`^[a-z0-9]+$`, substring(pair[0], count(pair[1]) + 1, -1))
}

near(a, b) if {
	renderlint.distance(a, b) <= 2
	count(a) >= 6

	# Numbered siblings are different things.
	regex.replace(a, `\d`, "") != regex.replace(b, `\d`, "")
}

# The producers that a reference to a Secret that nothing produces was probably meant for.
near_misses(id, namespace, name) := array.concat(
	[producer |
		some producer in input.producers
		producer.kind == "ExternalSecret"
		producer.namespace == namespace
		input.objects[producer.object].name == name
	],
	[producer |
		build := build_of(id)
		some other, indexes in produced[namespace]
		near(name, other)
		not read[namespace][other]
		some i in indexes
		producer := input.producers[i]
		input.objects[producer.object].unit in build
		not mentioned(producer, build)
	],
)

# Whether anything else in a build names a Secret, as existingSecret in a chart's values does.
mentioned(producer, build) if {
	some id, other in input.objects
	other.unit in build
	id != producer.object
	other.kind != "CustomResourceDefinition"
	walk(object.remove(other.manifest, ["metadata"]), [path, producer.name])
	regex.match(`(?i)secret|credential`, renderlint.dotted(path))
}

mentioned(producer, build) if {
	some release in input.releases
	input.units[release.unit].parent in build
	some layer in release.layers
	walk(layer.values, [path, producer.name])
	regex.match(`(?i)secret|credential`, renderlint.dotted(path))
}
