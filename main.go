// Command renderlint lints GitOps repositories.
package main

import (
	"os"

	"renderlint/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
