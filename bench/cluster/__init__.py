"""Benchmarks on a real control plane, which tests/e2e/rig sets up."""
