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

the_exporters_probe_passes_on_a_dead_host() {
  local args port
  mapfile -t args < <(exporter -r '.spec.template.spec.containers[0].args[] | sub("\\$\\(NODE_IP\\)"; "127.0.0.1") | sub("=9879"; "=0") | select(startswith("--root") | not)')
  start exporter "${java[@]}" -jar "$jar" "${args[@]}" --simulate laptop --fault dead-rail
  port=$(logged_port exporter 127.0.0.1:) &&
    curl -fsS "http://127.0.0.1:$port$(exporter -r '.spec.template.spec.containers[0].livenessProbe.httpGet.path')"
}

check "the API server takes the exporter's files, and admits its pod" the_exporter_is_admitted
check "but for the host's network, that pod meets the strictest standard" the_exporter_has_no_privilege
check "its arguments start a server, whose probe passes when the rails are dead" the_exporters_probe_passes_on_a_dead_host
