# rdmamap serve on every node, with no privilege; see docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - daemonset.yaml
# Put the name of the image that you built and pushed in newName.
images:
  - {name: rdmamap, newName: rdmamap, newTag: 0.3.0}
