kind: Component
resources: [., input, "https://example.test/a.yaml"]
components: [..]
images: [{name: a, newName: b, newTag: 1.0}]
commonLabels: {kubernetes.io/os: linux}
patches: [{path: input}, {patch: "[]"}]
patchesStrategicMerge: [input]
transformers:
- |
  {apiVersion: builtin, kind: PatchTransformer, path: input, paths: [input]}
configMapGenerator: [{name: a, literals: [a=b], files: [a=input]}]
