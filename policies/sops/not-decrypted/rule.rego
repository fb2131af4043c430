# METADATA
# title: A SOPS file is used where nothing decrypts it
# description: |
#   A Flux Kustomization decrypts only with its own `decryption`, which is not inherited, and only resources,
#   `secretGenerator` inputs and `patches`. Anywhere else the ciphertext is used: a Secret is refused, and a generator or a
#   values file applies `ENC[...]` as the value. Argo CD decrypts nothing without KSOPS, helm-secrets or a plugin.
#
#   It needs no key. Kinds whose operator decrypts, such as SopsSecret, are fine.
# custom:
#   severity: error
#   fix: >-
#     Add decryption to that Kustomization, and bring the file in through resources, secretGenerator or patches.
package renderlint.rules.sops["not-decrypted"]

import data.renderlint.lib.kube

uses := [use |
	some use in input.encrypted
	not use.decrypted
	unit := input.units[use.unit]
	not unit.assumed
	not unit.applier in {"plain", "helm"}
	not left_encrypted(use)
]

findings contains finding if {
	some use in uses
	unit := input.units[use.unit]
	finding := object.union(
		{"unit": unit.id, "hides": [{"rule": "sops/broken-by-build", "topic": use.file}]},
		explained(use, unit),
	)
}

left_encrypted(use) if input.objects[use.object].kind in {"SopsSecret", "GlobalSopsSecret"}

left_encrypted(use) if kube.marked(use.object, "kustomize.toolkit.fluxcd.io/decrypt", "disabled")

# The Flux subsystem for Argo CD hands the source to a Kustomization that is not in Git.
left_encrypted(use) if "FluxSubsystem=true" in input.units[use.unit].spec.syncPolicy.syncOptions

# An encrypted patch leaves its sops block on the object, and Flux can decrypt that if nothing else is in the region.
left_encrypted(use) if {
	some built in input.encrypted
	[built.unit, built.file, built.decrypted, built.plain, built.stray] == [use.unit, use.file, true, [], []]
	built.object != ""
}

file_at(use) := {"file": use.file, "line": 1}

explained(use, unit) := at_entry(use, reasons[use.via]) if {
	unit.applier in {"flux-kustomize", "flux-helm"}
} else := {
	"message": sprintf("Kustomization %s has no decryption, so what it takes from SOPS files stays encrypted", [unit.name]),
	"help": "add decryption with provider: sops; a parent's is not inherited",
	"at": kube.unit_at(unit),
	"related": [{"at": file_at(use), "message": "this file is encrypted"}],
} if {
	unit.applier == "flux-kustomize"
	object.get(unit.spec, ["decryption", "provider"], "") != "sops"
} else := at_entry(use, ["Flux does not follow bases when it decrypts", "write resources in place of bases"]) if {
	unit.applier == "flux-kustomize"
	use.through_bases
} else := at_entry(use, [sprintf("its key makes Flux read it as %s, and it is %s", [use.read_as, use.format]), "give the key the file's extension"]) if {
	unit.applier == "flux-kustomize"
} else := at_entry(use, ["Flux v1 runs without --sops", "add --sops, or decrypt in a generator"]) if {
	unit.applier == "flux-v1"
} else := at_entry(use, ["Argo CD decrypts nothing by itself", "use KSOPS, helm-secrets or a plugin"])

reasons := {
	"configMapGenerator": ["Flux does not decrypt the inputs of configMapGenerator", "use secretGenerator"],
	"patchesStrategicMerge": ["Flux does not decrypt patchesStrategicMerge", "list it under patches"],
	"patchesJson6902": ["Flux does not decrypt patchesJson6902", "list it under patches"],
	"valuesFiles": ["Flux does not decrypt valuesFiles", "put it in a secretGenerator and use valuesFrom"],
}

at_entry(use, reason) := {
	"message": sprintf("%s is applied as ciphertext: %s", [use.file, reason[0]]),
	"help": reason[1],
	"at": use.at,
	"related": [{"at": file_at(use), "message": "this file is encrypted"}],
}
