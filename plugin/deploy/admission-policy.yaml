# Adds the kubernetes.io/os selector to a new pod that states its OS. See docs/choosing.md.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: osfilter
spec:
  failurePolicy: Ignore
  # A webhook may add a field that states an OS.
  reinvocationPolicy: IfNeeded
  matchConstraints:
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
    objectSelector:
      matchExpressions:
        - {key: osfilter/skip, operator: DoesNotExist}
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}
  matchConditions:
    - name: not-a-mirror-pod
      expression: >-
        !object.metadata.?annotations['kubernetes.io/config.mirror'].hasValue() &&
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.kind == 'Node')
    # A virtual node may lack the OS label.
    - name: not-for-a-virtual-node
      expression: >-
        object.spec.?nodeSelector['type'].orValue('') != 'virtual-kubelet' &&
        !object.spec.?tolerations.orValue([]).exists(toleration,
          toleration.?key.orValue('') == 'virtual-kubelet.io/provider') &&
        !object.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution
          .?nodeSelectorTerms.orValue([]).exists(term,
            term.?matchExpressions.orValue([]).exists(requirement,
              requirement.key == 'type' && requirement.operator == 'In' &&
              'virtual-kubelet' in requirement.?values.orValue([])))
    - name: selects-no-os
      expression: >-
        !['kubernetes.io/os', 'beta.kubernetes.io/os', 'node.kubernetes.io/windows-build'].exists(key,
          object.spec.?nodeSelector[key].hasValue() ||
          object.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution
            .?nodeSelectorTerms.orValue([]).exists(term,
              term.?matchExpressions.orValue([]).exists(requirement, requirement.key == key)))
  variables:
    # Each field that states an OS, in the order in which the kubelet checks them.
    - name: stated
      expression: >-
        (size(object.spec.?securityContext.?sysctls.orValue([])) > 0
          ? [{'field': 'spec.securityContext.sysctls', 'os': 'linux'}] : []) +
        (object.metadata.?labels['kubernetes.io/os'].hasValue()
          ? [{'field': 'metadata.labels["kubernetes.io/os"]',
              'os': string(object.metadata.labels['kubernetes.io/os'])}] : []) +
        (has(object.spec.os) ? [{'field': 'spec.os.name', 'os': string(object.spec.os.name)}] : [])
    # Empty if no field states one, or if they conflict. Windows refuses pod-level resources.
    - name: os
      expression: >-
        size(variables.stated) == 0 ? '' :
        variables.stated.all(each, each.os == 'linux') ? 'linux' :
        variables.stated.all(each, each.os == 'windows') && !has(object.spec.resources) ? 'windows' : ''
  mutations:
    # Not ApplyConfiguration, which cannot add to a nodeSelector.
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          variables.os == '' ? [] :
          (has(object.spec.nodeSelector)
            ? [] : [JSONPatch{op: 'add', path: '/spec/nodeSelector', value: {}}]) +
          (has(object.metadata.annotations)
            ? [] : [JSONPatch{op: 'add', path: '/metadata/annotations', value: {}}]) +
          [JSONPatch{op: 'add', path: '/spec/nodeSelector/kubernetes.io~1os', value: variables.os},
           JSONPatch{op: 'add', path: '/metadata/annotations/osfilter~1added-os', value: variables.os},
           JSONPatch{op: 'add', path: '/metadata/annotations/osfilter~1reason',
                     value: variables.stated[0].field}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: osfilter
spec:
  policyName: osfilter
