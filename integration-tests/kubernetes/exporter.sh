# Sourced by bin/kubernetes-tests: checks deploy/kubernetes/exporter against the API server.

exporter() { kubectl get daemonset rdmamap-exporter -n rdmamap-exporter -o json | jq -e "$@"; }

# exporter_pod NAMESPACE FILTER: asks whether the DaemonSet's pod would be admitted, after a change.
exporter_pod() {
  exporter "{apiVersion: \"v1\", kind: \"Pod\", metadata: {name: \"exporter\"}, spec: (.spec.template.spec | $2)}" |
    kubectl create -n "$1" --dry-run=server -f -
}

the_exporter_is_admitted() {
  kubectl apply --validate=strict --warnings-as-errors -k "$project/deploy/kubernetes/exporter" &&
    exporter_pod rdmamap-exporter .
}

the_exporter_has_no_privilege() {
  kubectl create namespace strict && kubectl label namespace strict pod-security.kubernetes.io/enforce=restricted &&
    exporter_pod strict 'del(.hostNetwork, .containers[].ports[].hostPort)' &&
    ! exporter_pod strict . 2>refusal && grep 'hostNetwork=true' refusal
}

# The root stands for the pod's: the host's /sys, and a /dev with no RDMA node.
the_exporter_sees_the_rails() {
  local args port
  mkdir -p pod/dev && cp -a roots/worker/sys pod || return
  mapfile -t args < <(exporter -r '.spec.template.spec.containers[0].args[] |
    sub("\\$\\(NODE_IP\\)"; "127.0.0.1") | sub("=9879"; "=0") | sub("--root="; "--root=pod")')
  start exporter env RDMAMAP_ROOT=pod "${java[@]}" -jar "$jar" "${args[@]}" --timeout 60
  port=$(logged_port exporter 127.0.0.1:) &&
    curl -fsS "http://127.0.0.1:$port$(exporter -r '.spec.template.spec.containers[0].livenessProbe.httpGet.path')" &&
    curl -fsS "http://127.0.0.1:$port/metrics" -o pod/metrics && grep '^rdma_rails_usable 8' pod/metrics
}

check "the API server takes the exporter's files, and admits its pod" the_exporter_is_admitted
check "but for the host's network, that pod meets the strictest standard" the_exporter_has_no_privilege
check "with its arguments and no device node, the exporter finds the rails usable" the_exporter_sees_the_rails
