apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: rdmamap-exporter
  namespace: rdmamap-exporter
  labels: {app.kubernetes.io/name: rdmamap-exporter}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: rdmamap-exporter}
  updateStrategy:
    rollingUpdate: {maxUnavailable: 10%}
  template:
    metadata:
      labels: {app.kubernetes.io/name: rdmamap-exporter}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9879"
    spec:
      automountServiceAccountToken: false
      # Add a label of your RDMA nodes: one that has no adapter reports UNKNOWN.
      nodeSelector: {kubernetes.io/os: linux}
      # A node that was tainted for a fault is the one whose metrics are wanted.
      tolerations: [{operator: Exists}]
      # Only in the host's network does a pod's /sys show the host's netdevs and counters.
      hostNetwork: true
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        runAsGroup: 65534
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: exporter
          image: rdmamap
          # Declare the rails here too, as in: --expect-ports=8, --expect-rate=400
          args:
            - serve
            - --address=$(NODE_IP)
            - --port=9879
            # The pod has no RDMA device node. If it looked at its /dev, it would find every rail unusable.
            - --root=/sys
          env:
            - name: NODE_IP
              valueFrom: {fieldRef: {fieldPath: status.hostIP}}
          ports:
            - {name: metrics, containerPort: 9879}
          # Not /readyz, which judges the hardware: one bad adapter would hold up every rollout.
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 20
            timeoutSeconds: 5
          resources:
            requests: {cpu: 20m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        # JNA unpacks its library here on Java 17 to 21.
        - name: tmp
          emptyDir: {sizeLimit: 16Mi}
