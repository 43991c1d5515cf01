image: registry.example.com/skillshub:1
hub: {replicas: 1, drainDelaySeconds: 0}
service: {type: LoadBalancer}
runner:
  enabled: true
  image: registry.example.com/skillshub-runner:1
  sandbox: false
  networkPolicy: {scrapers: []}
