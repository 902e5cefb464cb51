"""`osfilter pods` beside `osfilter check`."""
