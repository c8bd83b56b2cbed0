apiVersion: v1
kind: Namespace
metadata:
  name: rdmamap-exporter
  labels:
    # No lower level allows the host's network. In all else the pod meets the level "restricted".
    pod-security.kubernetes.io/enforce: privileged
