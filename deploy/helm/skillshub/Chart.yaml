apiVersion: v2
name: skillshub
description: A registry and gateway for agents' skills, with its script runner. Bring your own PostgreSQL.
type: application
version: 0.1.0
kubeVersion: ">=1.30.0-0"
