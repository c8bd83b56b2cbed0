apiVersion: v1
kind: Namespace
metadata:
  name: rdmamap-driver
  labels:
    # No lower level allows the host's network or its folders. The container is not privileged.
    pod-security.kubernetes.io/enforce: privileged
