package flux

import (
	"encoding/json"
	"slices"

	"renderlint/internal/data"
	"renderlint/render/facts"
	"renderlint/render/internal/kube"
	"renderlint/render/internal/kustomize"
	"renderlint/render/internal/output"
	"renderlint/render/internal/sops"
	"renderlint/render/internal/tree"
	"renderlint/render/internal/world"
)

func (f *Follower) renderKustomization(unit *world.Unit) world.Rendered {
	out := &output.Output{}
	spec := unit.Spec
	dir := tree.Rooted(data.Text(spec, "path"))
	var from source
	switch {
	case isUnknown(dir):
		out.Skip(facts.SkipUnknown, output.Spec("path"), "the path %s holds a variable that is not in Git; define it under external.variables", dir)
	case spec["sourceRef"] == nil && unit.Parent != "":
		out.Fail(facts.CauseMissing, output.Spec(), "Kustomization %s has no sourceRef", unit.Name)
	default:
		from = f.resolve(reference(unit, spec["sourceRef"]), dir, output.Spec("sourceRef"), out)
	}
	if from.files != nil && from.files.Stat(dir).Kind != tree.Dir {
		reportMissingFolder(from, dir, output.Spec("path"), out)
		from.files = nil
	}
	if from.files == nil {
		out.Lack(facts.GapObjects)
		return world.Rendered{Unit: unit, Out: out}
	}
	if unit.Local = from.local; from.local {
		unit.Paths = []string{from.files.Origin(dir)}
	}
	decrypts := unit.Assumed || data.String(spec, "decryption", "provider") == "sops"
	out = f.Kustomize.Build(from.files, kustomize.Request{Dir: dir, At: output.Spec("path"), Flux: true, Decrypt: decrypts, Edits: editsOf(spec)})
	out.Items = slices.DeleteFunc(out.Items, func(item output.Item) bool {
		return kube.Group(item.Manifest) == "kustomize.config.k8s.io"
	})
	if decrypts {
		Decrypt(f.Opener, out)
	}
	if spec["postBuild"] != nil {
		variables := f.variablesOf(unit, out)
		unit.Variables = &variables.Variables
		variables.substitute(out)
	}
	applyCommonMetadata(out, spec)
	return world.Rendered{Unit: unit, Out: out}
}

func reportMissingFolder(from source, dir string, at facts.Ref, out *output.Output) {
	problem := tree.Explain(from.files, dir)
	if from.files.Stat(dir).Kind == tree.File {
		problem = "is a file, where a folder is needed"
	}
	if from.local && !from.tracks {
		out.Skip(facts.SkipUnknown, at, "the path %s %s here, but the source follows another branch or a tag", dir, problem)
	} else {
		out.Fail(facts.CauseMissing, at, "the path %s %s", dir, problem)
	}
}

func editsOf(spec data.Map) kustomize.Edits {
	edits := kustomize.Edits{
		Namespace: data.Text(spec, "targetNamespace"), NamePrefix: data.Text(spec, "namePrefix"), NameSuffix: data.Text(spec, "nameSuffix"),
		Patches: patchesOf(spec, output.Spec()), IgnoreMissingComponents: data.Bool(spec, "ignoreMissingComponents"),
		BuildMetadata: data.Strings(spec, "buildMetadata"), Images: kustomize.ImagesOf(spec),
	}
	for i, path := range data.Strings(spec, "components") {
		edits.Components = append(edits.Components, kustomize.Component{Path: path, At: output.Spec("components", i)})
	}
	return edits
}

// patchesOf reads the patches of a Kustomization or a post-renderer, also in the two fields of older API versions.
func patchesOf(owner data.Map, at facts.Ref) []kustomize.Patch {
	patches := kustomize.PatchesOf(owner, at)
	for i := range patches {
		patches[i].Entry.Path = "" // Flux has inline patches only
	}
	for _, field := range []string{kustomize.FieldStrategicMerge, kustomize.FieldJSON6902} {
		for i, entry := range data.List(owner, field) {
			patch := kustomize.Patch{Field: field, At: at.Field(field, i), Body: at.Field(field, i)}
			if field == kustomize.FieldJSON6902 {
				_ = data.Convert(data.Get(entry, "target"), &patch.Entry.Target)
				entry, patch.Body = data.Get(entry, "patch"), patch.Body.Field("patch")
			}
			text, _ := json.Marshal(entry)
			patch.Entry.Patch = string(text)
			patches = append(patches, patch)
		}
	}
	return patches
}

// Decrypt decrypts the objects of a build as kustomize-controller does.
func Decrypt(opener *sops.Opener, out *output.Output) {
	for i := range out.Items {
		item := &out.Items[i]
		var locked error
		switch {
		case kube.Marked(item.Manifest, "kustomize.toolkit.fluxcd.io/decrypt", "disabled"):
		case item.Encrypted != nil:
			use := *item.Encrypted
			use.Decrypted, item.Encrypted = true, &use
			item.Manifest, locked = opener.Object(item.Manifest)
			out.SkipLocked(use.File, locked)
			if use.IdentityEncrypted {
				out.Lack(facts.GapObjects)
			}
		case kube.IsSecret(item.Manifest):
			item.Manifest, locked = opener.SecretData(item.Manifest)
			out.SkipLocked(item.Origin.Ref.File, locked)
		}
	}
}

func applyCommonMetadata(out *output.Output, spec data.Map) {
	for _, field := range []string{"labels", "annotations"} {
		common := data.MapAt(spec, "commonMetadata", field)
		for i := 0; len(common) > 0 && i < len(out.Items); i++ {
			manifest := out.Items[i].Manifest
			out.Items[i].Manifest = data.With(manifest, data.Merge(data.MapAt(manifest, "metadata", field), common), "metadata", field)
		}
	}
}
