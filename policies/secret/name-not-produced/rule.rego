# METADATA
# title: A workload reads a Secret under a name that is almost right
# description: |
#   Nothing produces the Secret, and there is a near miss: an ExternalSecret of that name whose target is called
#   otherwise, or a Secret of the same build that nothing reads and whose name differs by a suffix or two characters. The
#   reference may be inside the values of a chart that is unavailable.
#
#   A Secret with no near miss is fine, since operators and charts make Secrets too.
# custom:
#   severity: warning
#   fix: >-
#     Use the name that is produced.
package renderlint.rules.secret["name-not-produced"]

import data.renderlint.lib.kube
import data.renderlint.lib.secrets

findings contains finding if {
	some reader in input.readers
	not secrets.produced[reader.namespace][reader.name]
	not secrets.produced["*"][reader.name]
	not reader.optional
	not reader.via in {"valuesFrom", "tls"}
	reader.name != ""
	not kube.unresolved(concat(" ", [reader.namespace, reader.name]))
	near := [one | some one in secrets.near_misses(reader.object, reader.namespace, reader.name); may_hold(one, reader.key)][0]
	not derived(reader)
	despite_gaps(reader, near)
	finding := {
		"message": sprintf("nothing produces Secret %s, so the pod does not start; %s makes %s", [reader.name, kube.label(near.object), near.name]),
		"help": sprintf("write %s", [near.name]),
		"at": reader.name_at,
		"object": reader.object,
		"related": [{"at": kube.at(near.object, near.name_path), "message": "the near miss"}],
		"replacements": [near.name | count(secrets.near_misses(reader.object, reader.namespace, reader.name)) == 1],
	}
}

despite_gaps(reader, _) if kube.unit_of(reader.object).gaps == []

# What is unavailable may make any Secret, but hardly one that is a letter away from the neighbour's.
despite_gaps(reader, near) if renderlint.distance(reader.name, near.name) == 1

may_hold(_, "")

may_hold(producer, _) if producer.open

may_hold(producer, key) if key in producer.keys

# An operator may derive it from one of its objects, as a database cluster's NAME-app.
derived(reader) if endswith(reader.name, "-tls")

derived(reader) if {
	some other in input.objects
	other.namespace == reader.namespace
	startswith(concat("", [reader.name, "-"]), concat("", [other.name, "-"]))
	contains(other.group, ".")
	not regex.match(`fluxcd\.io$|\.k8s\.io$|^(external-secrets\.io|bitnami\.com|monitoring\.coreos\.com|argoproj\.io|volsync\.backube|cilium\.io|traefik\.\w+.*)$`, other.group)
}

# Another release of the namespace, whose chart is not at hand, may make it.
derived(reader) if {
	some release in input.releases
	release.chart == ""
	release.namespace == reader.namespace
	input.units[release.unit].declaration != reader.object
	startswith(concat("", [reader.name, "-"]), concat("", [release.name, "-"]))
}
