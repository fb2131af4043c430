// Package render turns a GitOps repository into clusters of Kubernetes objects,
// as Flux, Argo CD or Helm would apply them, with facts about how each came to be.
// It judges nothing; package lint does.
//
// Open a [Repository], call [Repository.Render], and close it. Rendering opens
// no connection and runs nothing from the repository. SOPS files are decrypted
// in memory and masked, so a [Result] holds no secret unless
// [Options.ShowSecrets] asks for them.
//
// Charts are rendered in child processes of the calling program, which this
// package's initialisation turns into workers before main runs. Kustomize
// writes deprecation warnings to [os.Stderr].
package render
