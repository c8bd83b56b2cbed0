# The driver offers only ports that work, so no class needs to ask for that.
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: rail.rdmamap.io}
spec:
  selectors:
    - cel: {expression: 'device.driver == "rdmamap.io" && device.attributes["rdmamap.io"].rail'}
---
# Also those that are on no rail, such as a port for storage.
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: port.rdmamap.io}
spec:
  selectors:
    - cel: {expression: 'device.driver == "rdmamap.io"'}
