package render_test

import (
	"context"
	"fmt"

	"renderlint/render"
)

func ExampleRepository_Render() {
	repository, err := render.Open(render.Options{Root: "../fixtures/demo"})
	if err != nil {
		panic(err)
	}
	defer repository.Close()
	result, err := repository.Render(context.Background(), render.State{})
	if err != nil {
		panic(err)
	}
	for _, cluster := range result.Clusters {
		fmt.Println(cluster.Name)
	}
	// Output:
	// clusters/prod
	// clusters/staging
}
