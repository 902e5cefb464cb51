# Adds the kubernetes.io/os selector to a new pod, or a DaemonSet's template, that states its OS,
# and gives it back to a pod whose update drops it. See docs/choosing.md.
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
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}
      - {apiGroups: [apps], apiVersions: [v1], resources: [daemonsets], operations: [CREATE, UPDATE]}
  matchConditions:
    # A patch would roll the pods of a DaemonSet that merely got a label.
    - name: new-or-changed
      expression: >-
        request.operation == 'CREATE' || request.kind.kind == 'Pod' ||
        object.spec.template != oldObject.spec.template
    # A pod's update matters only if it drops our selector or its record, or overwrites a gated pod's.
    - name: drops-our-selector
      expression: >-
        request.operation == 'CREATE' || request.kind.kind != 'Pod' ||
        oldObject.metadata.?annotations[?'osfilter/added-os'].hasValue() &&
        oldObject.metadata.?annotations[?'osfilter/added-os'] == oldObject.spec.?nodeSelector[?'kubernetes.io/os'] &&
        (object.spec.?nodeSelector[?'kubernetes.io/os'] == oldObject.spec.?nodeSelector[?'kubernetes.io/os']
          ? !object.metadata.?annotations[?'osfilter/added-os'].hasValue()
          : !object.spec.?nodeSelector[?'kubernetes.io/os'].hasValue() || has(oldObject.spec.schedulingGates))
  variables:
    - name: isPod
      expression: request.kind.kind == 'Pod'
    - name: pod
      expression: "variables.isPod ? dyn(object) : object.spec.template"
    - name: path
      expression: "variables.isPod ? '' : '/spec/template'"
    - name: selector
      expression: variables.pod.spec.?nodeSelector.orValue({})
    - name: annotations
      expression: variables.pod.metadata.?annotations.orValue({})
    - name: labels
      expression: variables.pod.metadata.?labels.orValue({})
    - name: affinityTerms
      expression: >-
        variables.pod.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution
          .?nodeSelectorTerms.orValue([]).map(term, term.?matchExpressions.orValue([]))
    - name: isMirror
      expression: >-
        'kubernetes.io/config.mirror' in variables.annotations ||
        variables.pod.metadata.?ownerReferences.orValue([]).exists(owner, owner.kind == 'Node')
    # Such a node may lack the OS label.
    - name: seeksVirtualNode
      expression: >-
        variables.selector[?'type'].orValue('') == 'virtual-kubelet' ||
        variables.pod.spec.?tolerations.orValue([]).exists(toleration,
          toleration.?key.orValue('') == 'virtual-kubelet.io/provider') ||
        variables.affinityTerms.exists(term, term.exists(requirement,
          requirement.key == 'type' && requirement.operator == 'In' &&
          'virtual-kubelet' in requirement.?values.orValue([])))
    - name: selectorIsOurs
      expression: >-
        'osfilter/added-os' in variables.annotations &&
        variables.selector[?'kubernetes.io/os'].orValue('') == variables.annotations['osfilter/added-os']
    # A RuntimeClass's selector is in a pod by now, but is never in a template.
    - name: maySelectOS
      expression: >-
        !variables.isPod && has(variables.pod.spec.runtimeClassName) ||
        ['kubernetes.io/os', 'beta.kubernetes.io/os', 'node.kubernetes.io/windows-build'].exists(key,
          key in variables.selector && !(key == 'kubernetes.io/os' && variables.selectorIsOurs) ||
          variables.affinityTerms.exists(term, term.exists(requirement, requirement.key == key)))
    # Each field that states an OS, in the order in which the kubelet checks them.
    - name: stated
      expression: >-
        (size(variables.pod.spec.?securityContext.?sysctls.orValue([])) > 0
          ? [{'field': 'spec.securityContext.sysctls', 'os': 'linux'}] : []) +
        ('kubernetes.io/os' in variables.labels
          ? [{'field': 'metadata.labels["kubernetes.io/os"]',
              'os': string(variables.labels['kubernetes.io/os'])}] : []) +
        (has(variables.pod.spec.os)
          ? [{'field': 'spec.os.name', 'os': string(variables.pod.spec.os.name)}] : [])
    # Empty if no field states one, or if they conflict. Windows refuses pod-level resources.
    - name: os
      expression: >-
        size(variables.stated) == 0 ? '' :
        variables.stated.all(each, each.os == 'linux') ? 'linux' :
        variables.stated.all(each, each.os == 'windows') && !has(variables.pod.spec.resources)
          ? 'windows' : ''
    # Terraform's provider replaces an object that differs from what it sent.
    - name: isTerraforms
      expression: >-
        dyn(object).metadata.?managedFields.orValue([]).exists(entry,
          entry.manager in ['HashiCorp', 'Terraform'] &&
          ['f:containers', 'f:selector'].exists(field, entry.?fieldsV1[?'f:spec'][?field].hasValue()))
    - name: hadSelector
      expression: >-
        !variables.isPod && request.operation == 'UPDATE' &&
        oldObject.spec.template.metadata.?annotations[?'osfilter/added-os'].orValue('') == variables.os
    - name: needsSelector
      expression: >-
        variables.os != '' && variables.os != variables.selector[?'kubernetes.io/os'].orValue('') &&
        !('osfilter/skip' in variables.labels) && (!variables.isTerraforms || variables.hadSelector) &&
        !variables.isMirror && !variables.seeksVirtualNode && !variables.maySelectOS
    # What to write, or an empty map.
    - name: pin
      expression: >-
        variables.isPod && request.operation == 'UPDATE'
          ? {'os': string(oldObject.metadata.annotations['osfilter/added-os']),
             'reason': string(oldObject.metadata.annotations[?'osfilter/reason'].orValue(''))}
          : variables.needsSelector ? {'os': variables.os, 'reason': variables.stated[0].field} : {}
  mutations:
    # Not ApplyConfiguration, which cannot add to a nodeSelector.
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          size(variables.pin) == 0 ? [] :
          (size(variables.selector) > 0
            ? [] : [JSONPatch{op: 'add', path: variables.path + '/spec/nodeSelector', value: {}}]) +
          (size(variables.annotations) > 0
            ? [] : [JSONPatch{op: 'add', path: variables.path + '/metadata/annotations', value: {}}]) +
          [JSONPatch{op: 'add', path: variables.path + '/spec/nodeSelector/kubernetes.io~1os',
                     value: variables.pin.os},
           JSONPatch{op: 'add', path: variables.path + '/metadata/annotations/osfilter~1added-os',
                     value: variables.pin.os},
           JSONPatch{op: 'add', path: variables.path + '/metadata/annotations/osfilter~1reason',
                     value: variables.pin.reason}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: osfilter
spec:
  policyName: osfilter
