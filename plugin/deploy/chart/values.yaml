image:
  # Where the image was pushed. Required, unless the chart was pushed with it.
  repository: ""
  # The chart's appVersion if empty.
  tag: ""
  # As in sha256:..., which then decides what is pulled.
  digest: ""
  # Those that the image has; its pods stay on them. If empty: what was pushed with the chart, or else
  # [amd64, arm64], unless your nodeSelector or affinity chooses an architecture.
  architectures: []
  pullPolicy: IfNotPresent
imagePullSecrets: []

webhook:
  # False installs the scheduler alone.
  enabled: true

# Warn, log and count, but change and refuse nothing.
dryRun: false
# Refuse a pod that runs on no OS, rather than warn.
denyConflicts: false
# linux or windows: the OS to assume for a pod that names none.
defaultOS: ""
# Node labels that say nothing of the OS, so that selecting on them does not stop that guess.
neutralLabels: []
# The platforms to guard. `nodes` stands for those of the cluster's Nodes, each until a day after its last
# Node. Add a group that may have no Node, as in [nodes, linux/arm64, "windows/amd64:10.0.20348"].
# A list without `nodes` is exact, and must include defaultOS. A change reaches a DaemonSet only when its
# template next changes.
platforms: [nodes]
# Let the webhook list and watch Nodes. The entry `nodes` needs that; under an exact list they only
# settle doubts about images.
watchNodes: true
# Architectures whose nodes have the taint kubernetes.io/arch=NAME:NoSchedule, as in [arm64]. A new pod
# gets that toleration if every one of its images is known to run there. A DaemonSet never does.
tolerateArch: []

# Ask registries what each image is built for. Private images need pullSecrets or configSecret, and
# their pods are not guarded without. docs/webhook.md has more.
readImages:
  enabled: true
  # Believe an image that is one manifest, whichever node labels its pod selects on.
  trustSingleManifests: false
  # Globs for images that are neither looked up nor judged, as in "registry.example/team/*".
  skipImages: []
  # Hosts that may have a private address: HOST for every port, or HOST:PORT.
  allowedRegistries: []
  # Where to ask in a registry's place, as in {docker.io: "https://mirror.example"}.
  mirrors: {}
  # Use pods' imagePullSecrets. This lets the webhook get any Secret in the cluster.
  pullSecrets: false
  # A Secret of type kubernetes.io/dockerconfigjson in the release's namespace, used for all pods.
  # It is read again when it changes.
  configSecret: ""
  # A ConfigMap there whose ca.crt holds more certificate authorities.
  caConfigMap: ""
  # How long a tag's answer is used before the registry is asked again.
  tagTTLSeconds: 300
serviceAccount:
  # For a credential helper that takes its cloud identity from it.
  annotations: {}

# Whose pods and DaemonSets are sent to the webhook. The release's own namespace never is.
namespaceSelector:
  matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
objectSelector:
  matchExpressions:
    - {key: osfilter/skip, operator: DoesNotExist}
# CEL conditions that a request must also meet, each with a name and an expression.
matchConditions: []
# While the webhook is down, pods are created unpatched. With Fail, they are not created.
failurePolicy: Ignore
# How long the API server waits for the webhook: 2 if null, or 5 with readImages.
timeoutSeconds: null

certManager:
  # Have cert-manager issue the certificate. Otherwise Helm makes one and keeps it over upgrades.
  enabled: false
  # An issuer of yours, as in {kind: ClusterIssuer, name: corp}, which must fill in ca.crt.
  # The chart makes one if empty.
  issuerRef: {}
# A certificate of your own. Set both or neither.
tls:
  # A Secret in the release's namespace, with tls.crt and tls.key.
  existingSecret: ""
  # The CA that signed it, as PEM.
  caBundle: ""

serviceMonitor:
  # For the Prometheus Operator: a ServiceMonitor, and a PrometheusRule with alerts.yaml.
  enabled: false
  # Those by which your Prometheus selects them.
  labels: {}

networkPolicy:
  # Close the pods to all but these peers, given as in a NetworkPolicy's `from`. An empty list is anyone.
  # It limits no egress. A policy of yours that does must allow the API server, DNS and the registries.
  enabled: false
  # The API server's addresses as pods see them, as in [{ipBlock: {cidr: 10.0.0.0/28}}].
  webhookFrom: []
  # Who may read metrics, of the scheduler too. The kubelet's probes always pass.
  metricsFrom: []

# The PodDisruptionBudget allows one to be unavailable.
replicaCount: 2
# The API server must be able to reach this port on the pods.
containerPort: 8443
# For probes and metrics, without TLS.
metricsPort: 8080
# Serve on the node's address, where the control plane cannot reach pods. Each replica then needs a
# node with both ports free, and the namespace needs the privileged Pod Security level.
hostNetwork: false
resources:
  requests: {cpu: 10m, memory: 32Mi}
  # For what fits in this, see "The webhook's memory" in docs/limits.md.
  limits: {memory: 128Mi}
podAnnotations: {}
podLabels: {}
# As in a container, for a credential helper or HTTPS_PROXY. With a proxy, put
# $(KUBERNETES_SERVICE_HOST) in NO_PROXY, so that the API server is still reached.
env: []
priorityClassName: ""
# kubernetes.io/os is always linux.
nodeSelector: {}
tolerations: []
affinity: {}

# A second scheduler, with the OSFilter plugin, for Kubernetes 1.34 and later. It shares dryRun,
# defaultOS, neutralLabels, the pull settings, priorityClassName, nodeSelector and tolerations.
scheduler:
  enabled: false
  # What a pod puts in spec.schedulerName.
  name: osfilter-scheduler
  image:
    # image.repository and "-scheduler" if empty.
    repository: ""
    # If empty, the chart's appVersion and the cluster's minor version, as in VERSION-k8s1.34.
    tag: ""
    digest: ""
    # As image.architectures, but [amd64] if nothing tells them.
    architectures: []
  # One leads, and the others stand by.
  replicaCount: 2
  resources:
    # No limit, since its memory grows with the cluster.
    requests: {cpu: 100m, memory: 128Mi}
