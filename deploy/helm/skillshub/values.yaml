# No image is published: build and push your own, and name it here with a tag or a digest.
image: ""
imagePullSecrets: []

# The chart makes no Secret. Each of these names a key in one of yours, and an empty name leaves it out.
secrets:
  databaseURL: {name: skillshub, key: database-url}
  adminToken: {name: skillshub, key: admin-token}
  # Encrypts stored credentials, which are refused without it.
  secretKey: {name: "", key: secret-key}
  # Read only if the runner is enabled.
  runnerSecret: {name: skillshub, key: runner-secret}
  oidcClientSecret: {name: "", key: oidc-client-secret}
  embeddingAPIKey: {name: "", key: embedding-api-key}

hub:
  replicas: 3
  # The default is the Ingress's host, if there is one.
  publicURL: ""
  # The CIDRs of your ingress controller's pods. Without them, anonymous callers share one rate limit.
  trustedProxies: []
  # The private CIDRs where your skills run.
  endpointAllow: []
  requireAuth: false
  # How long a stopping replica goes on serving, while balancers learn that it is leaving.
  drainDelaySeconds: 10
  # How long a start may take, with its migrations and a model's download.
  startupSeconds: 600
  # How many replicas a node's drain may take away at once.
  maxUnavailable: 1
  # Any other flags of "skillshub serve", such as --rate-limit=500.
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 2Gi}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

# The content of --oidc-config, which holds no secret.
oidc:
  providers: []

service:
  type: ClusterIP
  port: 80
  annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  # The Secret that holds the host's certificate.
  tlsSecret: ""
  # By default ingress-nginx refuses bodies over 1 MB and cuts calls at 60 s. Yours are merged with these.
  annotations:
    # A package may be 64 MiB unpacked, which is how clawhub sends it.
    nginx.ingress.kubernetes.io/proxy-body-size: 66m
    # A skill may take 300 s, and so may each retry and fallback after it.
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"

runner:
  enabled: false
  # Built with --target runner.
  image: ""
  replicas: 2
  # bubblewrap makes namespaces and mounts /proc, which a pod may not do by default. So true gives the
  # pod a user namespace and lifts its seccomp, AppArmor and /proc masks. That takes Kubernetes 1.33,
  # Linux 6.3, and a namespace at the Pod Security level "privileged".
  # With false the pod is "restricted", and runs only scripts that an admin trusts as "subprocess".
  sandbox: true
  runtimeClassName: ""
  maxScripts: 4
  # The longest script. A stopping pod waits this long for it.
  maxTimeoutSeconds: 300
  # Any other flags of "skillshub runner", such as --endpoint-allow=10.1.0.0/16.
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    # Each script may have 512 MiB, and 64 MiB of files in memory.
    limits: {memory: 3Gi}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # Lets in only the hub and the scrapers, and lets out only DNS and public addresses.
  networkPolicy:
    enabled: true
    scrapers:
      - namespaceSelector:
          matchLabels: {kubernetes.io/metadata.name: monitoring}
    # More egress rules: for what --endpoint-allow opens, or a DNS cache on the node.
    extraEgress: []

monitoring:
  # These two need the Prometheus Operator. Give them the labels that its selectors look for.
  serviceMonitor: {enabled: false, interval: 30s, labels: {}}
  prometheusRule: {enabled: false, labels: {}}
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: {enabled: false, labels: {grafana_dashboard: "1"}}
