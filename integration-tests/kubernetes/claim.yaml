# A pod that wants GPU 5 and a usable rail under the same PCIe root.
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: rdma-rail}
spec:
  selectors:
    - cel:
        expression: >-
          device.driver == "rdmamap.io" &&
          device.attributes["rdmamap.io"].rail && device.attributes["rdmamap.io"].usable
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu}
spec:
  selectors:
    - cel: {expression: 'device.driver == "gpu.example.com"'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: pair}
spec:
  devices:
    requests:
      - name: nic
        exactly: {deviceClassName: rdma-rail}
      - name: gpu
        exactly:
          deviceClassName: gpu
          selectors:
            - cel: {expression: 'device.attributes["gpu.example.com"].index == 5'}
    constraints:
      - matchAttribute: resource.kubernetes.io/pcieRoot
---
apiVersion: v1
kind: Pod
metadata: {name: trainer}
spec:
  nodeSelector: {rdmamap.io/rails: "8", rdmamap.io/health: HEALTHY}
  resourceClaims: [{name: pair, resourceClaimName: pair}]
  containers: [{name: main, image: never-pulled, resources: {claims: [{name: pair}]}}]
