# METADATA
# title: Two objects write one Secret
# description: |
#   Two different sources produce a Secret of one name in one namespace, such as a chart's own Secret and an
#   ExternalSecret. They overwrite each other, or the second controller refuses. Each looks right in its own diff.
#
#   Equal copies are fine. So is merging disjoint keys into a Secret that no ExternalSecret owns; overlapping keys are a warning.
# custom:
#   severity: error
#   fix: >-
#     Keep one writer. Most charts have an existingSecret value that turns theirs off.
package renderlint.rules.secret["two-owners"]

import data.renderlint.lib.kube
import data.renderlint.lib.secrets

findings contains finding if {
	some namespace, names in secrets.produced
	some name, indexes in names
	count(indexes) > 1
	not kube.unresolved(concat("/", [namespace, name]))
	some i in indexes
	some j in indexes
	[first, second] := [input.producers[i], input.producers[j]]
	[rank[first.kind], i] < [rank[second.kind], j]
	distinct(input.objects[first.object], input.objects[second.object])
	original(first) != original(second)
	every producer in [first, second] {
		not yields(producer)
		not kube.uncertain(producer.object)
	}
	[severity, outcome] := conflict(first, second)
	finding := {
		"message": sprintf("%s also writes Secret %s, so %s", [kube.label(first.object), name, outcome]),
		"severity": severity,
		"at": kube.at(second.object, second.name_path),
		"related": [{"at": kube.at(first.object, first.name_path), "message": "the other writer"}],
		"mendable": true,
	}
}

# The finding goes to the higher one, which is more often the user's own addition.
rank := {"Secret": 0, "Certificate": 1, "SealedSecret": 2, "ExternalSecret": 3}

distinct(a, b) if {
	[a.kind, a.name, a.origin.at.file] != [b.kind, b.name, object.get(b.origin.at, "file", "")]
	not alternatives(a, b)
	not copies(a, b)
}

# One object that two Kustomizations apply alike is one writer.
copies(a, b) if {
	[a.kind, a.name] == [b.kind, b.name]
	a.manifest.spec == b.manifest.spec
}

original(producer) := producer.copy_of if producer.copy_of != ""

original(producer) := producer.object if producer.copy_of == ""

# A hook's copy for the first install, or samples that lie side by side.
alternatives(a, b) if {
	a.unit == b.unit
	true in {count([1 | some one in [a, b]; one.hook]) == 1, [a.kind, input.units[a.unit].kind] == [b.kind, "manifests"]}
}

yields(producer) if [producer.kind, producer.keys] == ["Secret", []]

yields(producer) if kube.unit_of(producer.object).kind == "external"

yields(producer) if kube.marked(producer.object, "kustomize.toolkit.fluxcd.io/ssa", "ifnotpresent")

yields(producer) if {
	producer.kind == "Secret"
	some annotation in ["managed", "patch"]
	kube.annotation(producer.object, concat("", ["sealedsecrets.bitnami.com/", annotation]))
}

conflict(first, second) := ["error", "External Secrets refuses one of the two"] if {
	[first.kind, second.kind] == ["ExternalSecret", "ExternalSecret"]
	input.objects[first.object].name != input.objects[second.object].name
	"Owner" in {secrets.creation_policy(first.object), secrets.creation_policy(second.object)}
} else := ["error", "they overwrite each other, or one is refused"] if {
	not secrets.only_adds(first)
	not secrets.only_adds(second)
	not seeds(first, second)
} else := ["warning", sprintf("they overwrite each other's %s", [kube.listed(shared)])] if {
	not seeds(first, second)
	shared := {key | some key in first.keys; key in second.keys}
	count(shared) > 0
}

# An ExternalSecret that restores a certificate once, for cert-manager to take over.
seeds(first, second) if {
	first.kind == "Certificate"
	secrets.creation_policy(second.object) == "Orphan"
	spec := input.objects[second.object].manifest.spec
	true in {object.get(spec, "refreshPolicy", "") == "CreatedOnce", regex.match(`^(0+[a-z]*)+$`, sprintf("%v", [object.get(spec, "refreshInterval", "")]))}
}
