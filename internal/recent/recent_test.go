package recent_test

import (
	"testing"

	"renderlint/internal/recent"
)

func TestAValueLastsWhileEachPassUsesIt(t *testing.T) {
	var values recent.Map[string, int]
	computed := 0
	want := func(key string, wanted int) {
		t.Helper()
		if got := values.Get(key, func() int { computed++; return computed }); got != wanted {
			t.Errorf("%s: got %d, want %d", key, got, wanted)
		}
	}
	want("used", 1)
	want("unused", 2)
	values.Age()
	want("used", 1)
	values.Age()
	want("used", 1)
	want("unused", 3)
}
