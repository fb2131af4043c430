package deploy

import (
	"slices"
	"strings"

	"renderlint/internal/data"
	"renderlint/render/internal/argocd"
	"renderlint/render/internal/discover"
	"renderlint/render/internal/flux"
	"renderlint/render/internal/remote"
	"renderlint/render/internal/tree"
	"renderlint/render/internal/world"
)

// rawTargets lists the folders that a declaration names, each up to its first variable.
func (p *planner) rawTargets(declaration discover.Document) []argocd.Target {
	manifest := declaration.Manifest
	if !flux.IsKustomization(manifest) {
		return argocd.Targets(manifest)
	}
	dir, hasPath := data.Get(manifest, "spec", "path").(string)
	if cut := strings.Index(dir, "${"); cut >= 0 {
		dir = dir[:strings.LastIndex(dir[:cut], "/")+1]
		hasPath = tree.Rooted(dir) != "."
	} else if data.Get(manifest, "spec", "sourceRef") != nil {
		hasPath = true
	}
	if !hasPath {
		return nil
	}
	source := p.flux.Declared.Nearest(data.Text(manifest, "spec", "sourceRef", "kind"), data.Text(manifest, "spec", "sourceRef", "name"), declaration.At.File)
	if source["kind"] != "GitRepository" {
		return []argocd.Target{{Path: dir}}
	}
	return []argocd.Target{{URL: data.String(source, "spec", "url"), Path: dir}}
}

// findHome works out which URLs mean this repository: its remotes, and if the
// declarations use none of those, the URLs whose paths mostly resolve here.
func (p *planner) findHome() (home world.Home) {
	for _, url := range p.Remotes {
		home.Addresses = append(home.Addresses, remote.Address(url))
	}
	for _, instance := range p.survey.Instances {
		home.Settled = home.Settled || home.Names(data.String(instance.Manifest, "sync", "url"))
	}
	balance := map[string]int{}
	for _, declaration := range p.survey.Declarations {
		for _, target := range p.rawTargets(declaration) {
			home.Settled = home.Settled || home.Names(target.URL)
			if target.URL == "" || tree.Rooted(target.Path) == "." {
				continue
			}
			if balance[remote.Address(target.URL)]--; world.Resolves(p.env.Files, target.Path) {
				balance[remote.Address(target.URL)] += 2
			}
		}
	}
	if !home.Settled {
		for _, address := range data.Keys(balance) {
			if balance[address] > 0 && !slices.Contains(home.Addresses, address) {
				home.Addresses = append(home.Addresses, address)
			}
		}
	}
	return home
}
