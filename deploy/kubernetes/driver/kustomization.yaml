# The driver that gives RDMA ports to pods; see docs/kubernetes.md. example.yaml is not installed.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - rbac.yaml
  - classes.yaml
  - daemonset.yaml
# Put the name of the image that you built and pushed in newName.
images:
  - {name: rdmamap, newName: rdmamap, newTag: 0.3.0}
