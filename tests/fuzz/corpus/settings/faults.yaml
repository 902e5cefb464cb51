fail-on: warning
platforms:
  -
plugin: a.so
