# METADATA
# title: A value that should be encrypted is not
# description: |
#   A SOPS file has plain text in its encrypted region (it was edited by hand), or its `encrypted_regex` matched nothing,
#   or a Secret that `.sops.yaml` covers was never encrypted. It needs no key.
#
#   Secrets whose values are all empty or variables, chart templates and files that Git ignores are fine, and so
#   is a value marked `pragma: allowlist secret` or `gitleaks:allow`. Under a catch-all creation rule, only a deployed
#   key that is named like a credential is reported.
# custom:
#   severity: error
#   fix: >-
#     Run `sops encrypt -i`, or edit through sops. If it was pushed, rotate the credential.
package renderlint.rules.sops.plaintext

findings contains finding if {
	some file in input.files
	fault := fault_of(file)
	finding := {
		"message": fault.message,
		"help": sprintf("%s; if it was pushed, rotate the credential", [fault.help]),
		"at": {"file": file.path, "path": fault.path},
		"related": [{"at": rule, "message": "the creation rule"} | rule := file.unencrypted.rule],
		"hides": [{"rule": rule, "topic": file.path} | some rule in ["sops/broken-by-build", "sops/mac-mismatch"]],
	}
}

fault_of(file) := {
	"message": sprintf("%s is plain text in an encrypted file, so it is exposed and decryption fails", [name(path)]),
	"help": "remove it and add it again through sops", "path": path,
} if {
	path := file.sops.plain[0]
} else := {
	"message": "the file has SOPS metadata, but its rule matched none of the Secret's data, which is plain text",
	"help": "correct encrypted_regex and encrypt it again", "path": path,
} if {
	path := file.sops.exposed[0]
} else := {
	"message": "the file has SOPS metadata, but its rule matched no value, so all of it is plain text",
	"help": "correct encrypted_regex and encrypt it again", "path": [],
} if {
	file.sops.ciphertexts + file.sops.blanks == 0
} else := {
	"message": sprintf(".sops.yaml says to encrypt %s, and it is plain text", [name(path)]),
	"help": "run sops encrypt -i on the file", "path": path,
} if {
	path := [one | some one in unencrypted(file); meant_to_be_secret(file, one)][0]
	not regex.match(`(?i)(^|[/._-])(example|sample|template|tmpl|tpl|dist)([._-][^/]*)?$`, file.path)
}

meant_to_be_secret(file, _) if not file.unencrypted.broad

meant_to_be_secret(file, _) if named_as_encrypted(file)

# A catch-all rule only says which key to use. Secrets also hold public keys and ids.
meant_to_be_secret(file, path) if {
	file.deployed
	regex.match(`(?i)(pass(word|wd|phrase)?|pwd|secret|token|credentials?|key|dsn|dockerconfigjson|values\.ya?ml)$`, name(path))
	not regex.match(`(?i)public`, name(path))
}

named_as_encrypted(file) if regex.match(`\.(sops|enc)(\.[^/]*)?$`, file.path)

unencrypted(file) := file.unencrypted.secret_values if {
	file.unencrypted.secret_values != []
} else := file.unencrypted.values if {
	file.unencrypted.generator_input
} else := file.unencrypted.values if {
	named_as_encrypted(file)
}

name(path) := renderlint.dotted(array.slice(path, 1, count(path)))
