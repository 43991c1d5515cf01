# Every option. The tests run these settings, so each address that could be called is on loopback.
image: registry.example.com/skillshub:1
imagePullSecrets: [{name: registry}]
secrets:
  databaseURL: {name: postgres-app, key: uri}
  secretKey: {name: skillshub}
  oidcClientSecret: {name: skillshub}
  embeddingAPIKey: {name: skillshub}
hub:
  trustedProxies: [127.0.0.1, "::1/128"]
  endpointAllow: [127.0.0.0/8]
  requireAuth: true
  drainDelaySeconds: 1
  extraArgs: [--rate-limit=500]
  extraEnv: [{name: GOGC, value: "100"}]
  extraVolumes: [{name: models, emptyDir: {}}]
  extraVolumeMounts: [{name: models, mountPath: /models}]
  podAnnotations: {team: platform}
  nodeSelector: {kubernetes.io/os: linux}
  tolerations: [{key: dedicated, operator: Exists}]
oidc:
  providers:
    - issuer: ISSUER
      client_id: console
      audiences: [skillshub]
      grants:
        - {name: staff, when: {groups: staff}, scopes: [read, invoke], namespaces: ["*"]}
ingress: {enabled: true, className: traefik, host: hub.example.com, tlsSecret: hub-tls}
runner:
  enabled: true
  image: registry.example.com/skillshub-runner:1
  runtimeClassName: kata
  extraArgs: [--max-memory=256MiB, --env=REGION]
  extraEnv: [{name: REGION, value: north}]
  networkPolicy:
    extraEgress:
      - to: [{podSelector: {matchLabels: {app: reports}}}]
monitoring:
  serviceMonitor: {enabled: true, labels: {release: prometheus}}
  prometheusRule: {enabled: true, labels: {release: prometheus}}
  dashboard: {enabled: true}
