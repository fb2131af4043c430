// Package workload writes a healthy Flux repository of any size, for benchmarks.
//
// Each application has a Flux Kustomization with post-build substitution, a
// base, an overlay that patches its HelmRelease, generated values, and one of
// five local charts. Nothing is remote, so any renderer can do the whole job offline.
package workload

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

const charts = 5

var (
	//go:embed cluster.txtar
	cluster string
	//go:embed chart.txtar
	chart string
	//go:embed application.txtar
	application string
)

// Write fills dir with the applications app0, app1 and so on, and commits them
// to a new Git repository there.
func Write(dir string, applications int) error {
	archives := []string{cluster}
	for i := range charts {
		archives = append(archives, strings.ReplaceAll(chart, "@CHART@", fmt.Sprint("service", i)))
	}
	for i := range applications {
		archives = append(archives, strings.NewReplacer("@APP@", fmt.Sprint("app", i), "@CHART@", fmt.Sprint("service", i%charts)).Replace(application))
	}
	for _, archive := range archives {
		for _, file := range txtar.Parse([]byte(archive)).Files {
			name := filepath.Join(dir, file.Name)
			err := os.MkdirAll(filepath.Dir(name), 0o777)
			if err == nil {
				err = os.WriteFile(name, file.Data, 0o666)
			}
			if err != nil {
				return fmt.Errorf("write the workload: %w", err)
			}
		}
	}
	return commit(dir)
}

func commit(dir string) error {
	// Neither the user's settings nor the repository of a running Git hook may have a say.
	environment := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
	environment = append(environment, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	for _, arguments := range []string{
		"init -q -b main",
		"remote add origin https://git.example.com/acme/gitops.git",
		"add .",
		"-c user.name=workload -c user.email=workload@example.com -c maintenance.auto=false commit -q -m Applications",
	} {
		git := exec.Command("git", strings.Fields(arguments)...)
		git.Dir, git.Env = dir, environment
		if output, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("run git %s: %w: %s", arguments, err, output)
		}
	}
	return nil
}
