{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a},
 spec: {source: {path: deploy, kustomize: {images: [a=b]}}, sources: [{chart: c}, {path: ., helm: {values: x}}]}}
---
{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: b}, spec: {template: {spec: {source: {path: "{{path}}"}}}}}
---
{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: c}, spec: {path: ./a, patches: [{patch: x}]}}
---
{apiVersion: helm.cattle.io/v1, kind: HelmChart, metadata: {name: d, annotations: {osfilter/ignore: not-rendered}}}
