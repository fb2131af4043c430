# METADATA
# title: A valuesFrom entry does not resolve
# description: |
#   The ConfigMap or Secret has another name (often a generator's hash suffix), lies in another namespace, is of the other
#   kind or lacks the key; or its text is no map, or has a comma that splits a `targetPath` value. The release then fails.
#   An optional entry is skipped silently.
#
#   An object that is absent with nothing like it nearby is a note, since it may be made outside Git.
# custom:
#   severity: error
#   fix: >-
#     Correct the name or key. For a generator, add a nameReference for spec/valuesFrom/name. For a comma, set literal.
package renderlint.rules.helmrelease["values-from-unresolved"]

import data.renderlint.lib.flux
import data.renderlint.lib.kube
import data.renderlint.lib.secrets

entries := [{"entry": entry, "release": input.units[release.unit].declaration} |
	some release in input.releases
	some entry in release.values_from
	not entry.outcome in {"read", "unknown"}
	entry.name != ""
	not kube.unresolved(entry.name)
]

findings contains finding if {
	some use in entries
	use.entry.outcome == "absent"
	unit := kube.unit_of(use.release)
	not kube.loose(unit)
	despite_gaps(unit, use)
	finding := object.union({"at": kube.quoting(kube.below(use.entry.at, ["name"]), use.entry.name)}, absent(use.release, use.entry))
}

findings contains finding if {
	some use in entries
	entry := use.entry
	entry.outcome == "no-key"
	not entry.optional
	not kube.uncertain(entry.source)
	finding := {
		"message": sprintf("%s %s has no key %s, so the release fails", [entry.kind, entry.name, entry.key]),
		"help": array.concat([sprintf("the nearest key is %s", [near.name]) | near := renderlint.nearest(entry.key, entry.keys)], ["add the key"])[0],
		"at": kube.below(entry.at, ["valuesKey"]),
		"related": [{"at": kube.name_at(entry.source), "message": sprintf("its keys are %s", [kube.listed(entry.keys)])}],
	}
}

findings contains finding if {
	some use in entries
	entry := use.entry
	[problem, help] := content_faults[entry.outcome]
	not awaits_variables(entry.source)
	finding := {
		"message": sprintf("the key %s of %s %s %s", [entry.key, entry.kind, entry.name, problem]),
		"help": help,
		"at": entry.at,
		"related": [{"at": kube.at(entry.source, ["data", entry.key]), "message": "the text"}],
	}
}

despite_gaps(unit, _) if not "objects" in unit.gaps

# What is unavailable may make any Secret, but would not explain one of values that nothing reads.
despite_gaps(_, use) if {
	[use.entry.kind, use.entry.optional] == ["Secret", false]
	count(unread_beside(use.release, use.entry)) == 1
}

content_faults := {
	"not-a-map": ["is no YAML map, so the release fails", "correct the YAML, or give a targetPath for a single value"],
	"split": ["is read like --set, where a comma starts another key, so the release fails or gets a part of it", "set literal: true, or write each comma as \\,"],
}

awaits_variables(id) if {
	input.dollars[_].object == id
	not kube.unit_of(id).variables
}

absent(release, entry) := resolved_as(entry, near, "a generator adds a hash to its name", "add a nameReference for spec/valuesFrom/name under configurations, or disable the suffix") if {
	near := [holder | some holder in neighbours(release, entry); holder.origin.hashed; contains(holder.name, concat("", [entry.name, "-"]))][0]
} else := resolved_as(entry, near, sprintf("the build has %s", [near.name]), sprintf("use that name: %s", [near.name])) if {
	near := [holder | some holder in neighbours(release, entry); renamed(entry.name, holder.name)][0]
} else := resolved_as(entry, input.objects[near.object], sprintf("%s makes %s", [kube.label(near.object), near.name]), sprintf("use that name: %s", [near.name])) if {
	entry.kind == "Secret"
	near := secrets.near_misses(release, entry.namespace, entry.name)[0]
} else := resolved_as(entry, input.objects[near.object], sprintf("%s makes %s, which nothing reads", [kube.label(near.object), near.name]), sprintf("use that name: %s", [near.name])) if {
	entry.kind == "Secret"
	not entry.optional
	[near] := unread_beside(release, entry)
} else := resolved_as(entry, near, sprintf("it is a %s in namespace %s", [near.kind, near.namespace]), "correct the kind, or put it in the release's namespace") if {
	not entry.optional
	near := [holder | some kind in ["ConfigMap", "Secret"]; some holder in kube.objects("", kind); elsewhere(entry, holder)][0]
} else := {
	"message": sprintf("%s %s is not in Git; the release fails unless something else makes it", [entry.kind, entry.name]),
	"help": "if it is made outside Git, describe it under external.objects",
	"severity": "note",
} if {
	not entry.optional
	not copied_in(entry)
}

copied_in(entry) if {
	some holder in kube.objects("", entry.kind)
	holder.name == entry.name
	secrets.replicated(holder.id)
}

resolved_as(entry, near, reason, help) := {
	"message": sprintf("there is no %s %s here (%s), so %s", [entry.kind, entry.name, reason, outcome]),
	"help": help,
	"related": array.concat(
		[{"at": kube.name_at(near.id), "message": "the near miss"}],
		[{"at": {"file": file, "line": 1}, "message": "this configuration has no effect on valuesFrom"} | some file in near.origin.configurations],
	),
} if {
	outcome := {true: "its values are silently left out", false: "the release fails"}[entry.optional]
}

# The objects of the entry's kind in the release's own build that no release reads.
neighbours(release, entry) := [holder |
	some holder in kube.objects("", entry.kind)
	holder.unit == input.objects[release].unit
	holder.namespace == entry.namespace
	not holder.id in flux.values_holders
]

# The Secrets made in the release's own build that start with the entry's first word and are named for values.
unread_beside(release, entry) := [producer |
	some producer in input.producers
	producer.namespace == entry.namespace
	input.objects[producer.object].unit == input.objects[release].unit
	split(producer.name, "-")[0] == split(entry.name, "-")[0]
	contains(producer.name, "values")
	not secrets.read[entry.namespace][producer.name]
]

renamed(name, other) if endswith(other, concat("", ["-", name]))

renamed(name, other) if secrets.near(name, other)

elsewhere(entry, holder) if {
	holder.name == entry.name
	not holder.id in flux.values_holders
	not secrets.replicated(holder.id)
	true in {holder.namespace == entry.namespace, holder.kind == entry.kind}
}
