# METADATA
# title: An ignoreDifferences entry for a Secret does not do its job
# description: |
#   A Secret's group is empty, so `core` or `v1` matches nothing. Argo CD folds `stringData` into `data` before it
#   ignores, so a pointer into `/stringData` misses. And without `RespectIgnoreDifferences=true` a generated key is hidden
#   from the diff but still replaced at each sync.
# custom:
#   severity: warning
#   fix: >-
#     Give no group, point at /data/KEY, add the sync option, and render the key under data.
package renderlint.rules.argocd["ignore-differences-ineffective"]

import data.renderlint.lib.ignores
import data.renderlint.lib.kube
import data.renderlint.lib.secrets

entries := [entry |
	some entry in ignores.entries
	entry.argo
	entry.selector.kind == "Secret"
]

findings contains object.union(fault(entry), {"unit": entry.unit}) if some entry in entries

fault(entry) := {
	"message": sprintf("a Secret's group is empty, so the group %s makes this entry match nothing", [entry.selector.group]),
	"help": "remove the group",
	"at": kube.below(entry.at, ["group"]),
} if {
	entry.selector.group in {"core", "v1", "apps"}
} else := {
	"message": sprintf("Argo CD folds stringData into data before it compares, so %s matches nothing", [pointer]),
	"help": sprintf("point at %s", [replace(pointer, "/stringData", "/data")]),
	"at": entry.pointers[pointer],
} if {
	object.get(entry.selector, "group", "") in {"", "*"}
	pointer := min({pointer | entry.pointers[pointer]; startswith(pointer, "/stringData"); not has_twin(entry, pointer)})
} else := {
	"message": sprintf("the generated key %s is hidden from the diff, but each sync still replaces it", [field.path[1]]),
	"help": "add RespectIgnoreDifferences=true to syncOptions",
	"at": entry.at,
	"related": [{"at": field.at, "message": "it is generated here"}],
} if {
	field := covered(entry)[0]
	not "RespectIgnoreDifferences=true" in object.get(input.units[field.unit].spec, ["syncPolicy", "syncOptions"], [])
} else := {
	"message": sprintf("the generated key %s is rendered under stringData, which wins over the ignored data at each sync", [field.path[1]]),
	"help": "render the key under data, or ignore it under /stringData too",
	"at": entry.at,
	"related": [{"at": field.at, "message": "it is generated here"}],
} if {
	field := [one | some one in covered(entry); one.path[0] == "stringData"; not ignores.covers(entry, "stringData", one.path[1])][0]
}

has_twin(entry, pointer) if {
	some other in entries
	other.unit == entry.unit
	some twin in ["/data", replace(pointer, "/stringData", "/data")]
	other.pointers[twin]
}

covered(entry) := [{"path": field.path, "at": kube.at(secret.object, field.path), "unit": input.objects[secret.object].unit} |
	some secret in secrets.plain
	some field in secrets.random_fields(secret.object)
	ignores.selects(entry, secret.object)
	ignores.covers(entry, "data", field.path[1])
]
