# A pod with a GPU and a rail under the same PCIe root. gpu.nvidia.com is the class of NVIDIA's
# driver; any driver will do that publishes resource.kubernetes.io/pcieRoot.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: gpu-and-rail}
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly: {deviceClassName: gpu.nvidia.com}
        - name: rail
          exactly: {deviceClassName: rail.rdmamap.io}
      constraints:
        - requests: [gpu, rail]
          matchAttribute: resource.kubernetes.io/pcieRoot
---
apiVersion: v1
kind: Pod
metadata: {name: trainer}
spec:
  hostNetwork: true # RoCE needs it, and InfiniBand does not.
  restartPolicy: Never
  resourceClaims:
    - {name: devices, resourceClaimTemplateName: gpu-and-rail}
  containers:
    - name: main
      image: busybox
      command: [sh, -c, "ls -l /dev/infiniband && env | grep -e NCCL -e UCX"]
      securityContext: {runAsUser: 1000}
      resources:
        claims: [{name: devices}]
