"""The benchmarks that are run with `python -m`. None of them can reach a real registry."""

from tests.e2e.rig.isolation import isolate

isolate()
