apiVersion: apps/v1
kind: DaemonSet
metadata: {name: rdmamap-driver, namespace: rdmamap-driver}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: rdmamap-driver}
  template:
    metadata:
      labels: {app.kubernetes.io/name: rdmamap-driver}
    spec:
      serviceAccountName: rdmamap-driver
      priorityClassName: system-node-critical
      nodeSelector: {kubernetes.io/os: linux}
      # A pod with a claim can neither start nor be removed on a node that has no driver.
      tolerations: [{operator: Exists}]
      # So that its own /sys shows the host's netdevs and counters. It listens on no port.
      hostNetwork: true
      containers:
        - name: driver
          image: rdmamap
          # Declare the rails here too, as in: --expect-ports=8, --expect-rate=400
          args:
            - kubernetes-driver
            - --node=$(NODE_NAME)
            - --root=/sys # Not /, whose /dev would show that this container can use no port.
          env:
            - name: NODE_NAME
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
          resources:
            requests: {cpu: 20m, memory: 192Mi}
            limits: {memory: 512Mi}
          securityContext:
            # Root owns the three folders below. It has no capability and no device node.
            runAsUser: 0
            runAsGroup: 0
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: registry, mountPath: /var/lib/kubelet/plugins_registry}
            - {name: plugin, mountPath: /var/lib/kubelet/plugins/rdmamap.io}
            - {name: cdi, mountPath: /var/run/cdi}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: registry
          hostPath: {path: /var/lib/kubelet/plugins_registry, type: Directory}
        - name: plugin
          hostPath: {path: /var/lib/kubelet/plugins/rdmamap.io, type: DirectoryOrCreate}
        - name: cdi
          hostPath: {path: /var/run/cdi, type: DirectoryOrCreate}
        # JNA unpacks its library here on Java 17 to 21.
        - name: tmp
          emptyDir: {}
