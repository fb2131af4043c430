package output

import (
	"renderlint/internal/data"
	"renderlint/render/facts"
	"renderlint/render/internal/sops"
)

// NewItem describes a built object. written is its document in the file, if that is known.
func NewItem(manifest data.Map, file string, written data.Map) Item {
	item := Item{Manifest: manifest, Origin: facts.Origin{Ref: facts.Ref{File: file}}}
	if manifest["kind"] == "SealedSecret" && written != nil {
		item.Origin.Written = data.Map{
			"metadata": written["metadata"], "template": data.Get(written, "spec", "template", "metadata"),
			"resealed": len(data.Diff(data.Get(written, "spec", "encryptedData"), data.Get(manifest, "spec", "encryptedData"))) > 0,
		}
	}
	if sops.IsEncrypted(manifest) {
		item.Encrypted = &facts.Encrypted{
			File: file, Via: "resources", At: item.Origin.Ref, IdentityEncrypted: sops.HasEncryptedIdentity(manifest),
		}
		sops.InspectBuilt(item.Encrypted, manifest, written)
	}
	return item
}

// NeedsWritten reports whether NewItem has a use for an object's document.
func NeedsWritten(manifest data.Map) bool {
	return manifest["kind"] == "SealedSecret" || sops.IsEncrypted(manifest)
}
