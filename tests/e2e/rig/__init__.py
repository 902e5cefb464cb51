"""A real control plane on loopback, with osfilter in it. The cluster benchmarks use it too."""
