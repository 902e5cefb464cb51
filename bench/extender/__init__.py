"""The extender over HTTP, beside a plain one in Go."""
