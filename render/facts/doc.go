// Package facts describes what rendering found: the objects of each cluster,
// and how each came to be. The JSON form of [Cluster] is the policies' input.
//
// Facts hold no verdict and no secret. Values that were encrypted or could not
// be known are placeholders; see [Masked] and [Unknown].
package facts
