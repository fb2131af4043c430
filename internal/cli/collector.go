package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// collectorHeadroom is how much garbage may pile up on a small heap.
const collectorHeadroom = 64 << 20

// maxCollectorPercent bounds the growth while the setting lags a collection behind the heap.
const maxCollectorPercent = 400

// tuneCollector trades a fixed amount of memory for time. Rendering makes much
// short-lived garbage, so the default setting collects a small heap far too
// often, while a high fixed one lets a large heap grow out of bounds.
func tuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*collectorHeadroom/max(live[0].Value.Uint64(), 1), 80), maxCollectorPercent)))
	runtime.AddCleanup(new(*byte), func(struct{}) { tuneCollector() }, struct{}{})
}
