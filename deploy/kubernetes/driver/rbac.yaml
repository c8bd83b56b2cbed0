apiVersion: v1
kind: ServiceAccount
metadata: {name: rdmamap-driver, namespace: rdmamap-driver}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: rdmamap-driver}
rules:
  - apiGroups: [resource.k8s.io]
    resources: [resourceslices]
    verbs: [list, watch, create, update, delete]
  # The kubelet names a claim, but not its devices.
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaims]
    verbs: [get]
  # The node owns the slices. A pod tells which network it is in, and which other claims it has.
  - apiGroups: [""]
    resources: [nodes, pods]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: rdmamap-driver}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rdmamap-driver}
subjects:
  - {kind: ServiceAccount, name: rdmamap-driver, namespace: rdmamap-driver}
---
# RBAC cannot narrow the first rule to some slices. This does, by the node in a pod's token.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: rdmamap-driver}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [resource.k8s.io]
        apiVersions: [v1]
        resources: [resourceslices]
        operations: [CREATE, UPDATE, DELETE]
  matchConditions:
    - name: by-the-driver
      expression: request.userInfo.username == "system:serviceaccount:rdmamap-driver:rdmamap-driver"
  variables:
    - name: slice
      expression: 'request.operation == "DELETE" ? oldObject.spec : object.spec'
  validations:
    - expression: >-
        variables.slice.driver == "rdmamap.io" &&
        variables.slice.?nodeName.orValue("") in
          request.userInfo.?extra[?"authentication.kubernetes.io/node-name"].orValue([])
      message: the driver may change only the rdmamap.io slices of the node that its pod runs on
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: rdmamap-driver}
spec: {policyName: rdmamap-driver, validationActions: [Deny]}
