# METADATA
# title: A SOPS file is valid alone, but not after Kustomize
# description: |
#   Flux decrypts an object after the build. By then a patch, label or namespace may have put plain text into the
#   encrypted region, ciphertext may have moved, and the comments that a `*_comment_regex` needs are gone. If the kind or
#   name is encrypted, a namespace even makes Kustomize panic; with nothing applied to the file, that is a warning.
#
#   It needs no key.
# custom:
#   severity: error
#   fix: >-
#     Encrypt with `encrypted_regex: ^(data|stringData)$`. Keep one file for each Secret, or merge with a secretGenerator.
package renderlint.rules.sops["broken-by-build"]

import data.renderlint.lib.kube

built := [use |
	some use in input.encrypted
	use.decrypted
	input.units[use.unit].applier == "flux-kustomize"
]

findings contains finding if {
	some use in built
	finding := object.union({"unit": use.unit, "topics": [use.file]}, fault(use))
}

findings contains finding if {
	some file in input.files
	some path in file.sops.identity
	array.slice(path, 1, 3) == ["metadata", "name"]
	file.sops.kubernetes
	for_flux(file)
	finding := {
		"message": "the kind and name are encrypted, so any namespace, prefix, label or patch will break this file",
		"help": whole_file_help,
		"severity": "warning",
		"at": {"file": file.path, "line": 1},
	}
}

for_flux(file) if file.appliers == ["flux-kustomize"]

# What is applied by hand to start a cluster is decrypted whole.
for_flux(file) if {
	"flux-kustomize" in file.neighbours
	not contains(file.path, "bootstrap")
}

whole_file_help := "encrypt it again with encrypted_regex: ^(data|stringData)$"

fault(use) := {
	"message": "the kind and name are encrypted, and the build changes them, so Kustomize or decryption fails",
	"help": whole_file_help,
	"at": {"file": use.file, "line": 1},
	"related": [{"at": use.at, "message": "it is listed here"}],
} if {
	use.identity_encrypted
	true in {use.transformed, use.plain != []}
} else := {
	"message": "comments define what is encrypted, and Flux drops them before it decrypts, so decryption fails",
	"help": whole_file_help,
	"at": {"file": use.file, "path": ["sops"], "text": "encrypted_comment_regex"},
	"object": use.object,
} if {
	use.by_comment
} else := {
	"message": sprintf("the build puts %s into the encrypted region as plain text, so decryption fails", [renderlint.dotted(use.plain[0])]),
	"help": "keep the change out of the encrypted region, or merge Secrets with a secretGenerator",
	"at": kube.at(use.object, use.plain[0]),
	"related": [{"at": {"file": use.file, "line": 1}, "message": "the encrypted file"}],
} if {
	use.plain != []
} else := {
	"message": sprintf("after the build %s is not where it was encrypted, so decryption fails", [renderlint.dotted(use.stray[0])]),
	"help": "keep one encrypted file for each object, or merge Secrets with a secretGenerator",
	"at": kube.at(use.object, use.stray[0]),
	"related": [{"at": {"file": use.file, "line": 1}, "message": "the encrypted file"}],
} if {
	use.stray != []
}
