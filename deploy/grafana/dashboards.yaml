apiVersion: 1
providers:
  - name: skillshub
    type: file
    options: {path: /etc/grafana/dashboards}
