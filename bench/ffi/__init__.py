"""The bindings, beside the same calls from C."""
