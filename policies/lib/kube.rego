package renderlint.lib.kube
