package kube

import "sync"

// SchemaLock guards Kustomize's OpenAPI schema, which is global state. Whoever
// loads or replaces the schema holds it alone; all other use shares it.
var SchemaLock sync.RWMutex
