# The checks of the driver in bin/kubernetes-tests, in order. Its node is "worker", a simulated gpu-node.
manifests=$project/deploy/kubernetes/driver
endpoint=kubelet/plugins/rdmamap.io/dra.sock
as_driver=(kubectl --kubeconfig "$scratch/driver.kubeconfig")

its_libraries_stay_unloaded() {
  local command
  for command in --help 'doctor --json --simulate laptop' 'metrics --simulate laptop' 'export cdi --simulate laptop'; do
    "${java[@]}" -verbose:class -jar "$jar" $command >classes && grep -q ' io.rdmamap.cli.Main ' classes &&
      ! grep -E ' (io.(netty|fabric8|grpc)|tools.jackson|org.slf4j|com.google.protobuf)\.' classes || return
  done
}

manifests_are_accepted() {
  kubectl apply --validate=strict --warnings-as-errors -k "$manifests" || return
  # A token that is bound to the node names it, as a pod's does.
  sed "s/$token/$(kubectl -n rdmamap-driver create token rdmamap-driver --bound-object-kind Node \
    --bound-object-name worker)/" "$KUBECONFIG" >driver.kubeconfig
}

# is_refused WORDS ARGUMENT...: kubectl fails with these words, as the driver.
is_refused() {
  ! "${as_driver[@]}" "${@:2}" 2>refusal && grep "$1" refusal
}

the_account_is_confined() {
  jq '.items[0] | .metadata.name = "other" | .spec |= (.driver = "example.com" | .devices = [])' \
    out/worker.slices.json >foreign.json
  local policy='only the rdmamap.io slices of the node'
  retry is_refused "$policy" create --dry-run=server -f foreign.json &&
    is_refused "$policy" delete --dry-run=server "$(jq -r '"resourceslice/" + .items[0].metadata.name' out/laptop.slices.json)" &&
    is_refused forbidden get pods && is_refused forbidden get secret any && is_refused forbidden label node worker a=b
}

start_driver() {
  mkdir -p kubelet/plugins_registry
  start driver env KUBECONFIG="$scratch/driver.kubeconfig" "${java[@]}" -jar "$jar" kubernetes-driver \
    --node worker --root roots/worker --kubelet-dir kubelet --cdi-dir cdi
  driver=$!
  retry grep 'waits for the kubelet' driver.log || { cat driver.log; false; }
}

slices() {
  kubectl get resourceslices --field-selector spec.nodeName=worker,spec.driver=rdmamap.io -o json | jq -c "[.items[] | $1]"
}

# offers N: the driver's own slice has so many ports.
offers() {
  [[ $(slices '.metadata.ownerReferences[0].name, (.spec.devices | length)') == "[\"worker\",$1]" ]] || { cat driver.log; false; }
}

# call SOCKET METHOD [CLAIM]: makes a gRPC call, and prints the text in its answer.
call() {
  python3 - ${3:+default "$(kubectl get resourceclaim "$3" -o jsonpath='{.metadata.uid}')" "$3"} >request <<'PYTHON'
import sys
field = lambda number, value: bytes([number << 3 | 2, len(value)]) + value
claim = b"".join(field(n + 1, text.encode()) for n, text in enumerate(sys.argv[1:]))
message = claim and field(1, claim)
sys.stdout.buffer.write(len(message).to_bytes(5, "big") + message)
PYTHON
  curl -sS --max-time 45 --http2-prior-knowledge --unix-socket "$1" -H 'Content-Type: application/grpc' \
    -H 'TE: trailers' --data-binary @request "http://localhost/$2" | tr -c '[:print:]' ' '
}

prepare() { call $endpoint k8s.io.kubelet.pkg.apis.dra.v1.DRAPlugin/NodePrepareResources "$1"; }

# claim NAME DEVICE: makes a pod that claims this device.
claim() {
  jq -n --arg name "$1" --arg wanted "device.attributes['rdmamap.io'].rdmaDevice == '$2'" '
    {apiVersion: "resource.k8s.io/v1", kind: "ResourceClaim", metadata: {$name}, spec: {devices: {requests:
      [{name: "nic", exactly: {deviceClassName: "port.rdmamap.io", selectors: [{cel: {expression: $wanted}}]}}]}}},
    {apiVersion: "v1", kind: "Pod", metadata: {$name}, spec: {nodeSelector: {test: "driver"},
      resourceClaims: [{$name, resourceClaimName: $name}],
      containers: [{$name, image: "never-pulled", resources: {claims: [{$name}]}}]}}' | kubectl create -f -
}

is_scheduled() { kubectl wait --for=jsonpath='{.spec.nodeName}'=worker "pod/$1" --timeout=120s; }

the_driver_publishes() {
  # The exported slice lacks a port, so that it is out of date.
  jq '.items[0] | .spec.devices |= .[1:]' out/worker.slices.json | kubectl replace -f - &&
    kubectl label node worker test=driver && start_driver && retry offers 9
}

it_registers() {
  call kubelet/plugins_registry/rdmamap.io-reg.sock pluginregistration.Registration/GetInfo |
    grep "DRAPlugin.*rdmamap.io.*$scratch/$endpoint.*v1.DRAPlugin"
}

the_example_is_prepared() {
  # The only GPU is the sixth, which shares a switch with mlx5_4 and mlx5_5.
  jq -n --arg root "$(sed -n 6p out/gpu-roots)" '"gpu.nvidia.com" as $name |
    {apiVersion: "resource.k8s.io/v1", kind: "DeviceClass", metadata: {$name},
      spec: {selectors: [{cel: {expression: "device.driver == \"\($name)\""}}]}},
    {apiVersion: "resource.k8s.io/v1", kind: "ResourceSlice", metadata: {name: "gpus"},
      spec: {driver: $name, nodeName: "worker", pool: {name: "gpus", generation: 1, resourceSliceCount: 1},
        devices: [{name: "gpu-5", attributes: {"resource.kubernetes.io/pcieRoot": {string: $root}}}]}}' |
    kubectl create -f - -f "$manifests/example.yaml" && is_scheduled trainer || return
  example=$(kubectl get pod trainer -o jsonpath='{.status.resourceClaimStatuses[0].resourceClaimName}')
  prepare "$example" | tee prepared | grep 'rail.*worker.*port1.*rdmamap.io/claim=' &&
    grep -E '"NCCL_IB_HCA==mlx5_[45]:1"' cdi/*.json &&
    ./inject cdi/*.json | grep -E '^\S+ \S+ uverbs[45]=231:19[67] rdma_cm=10:[0-9]+$' || { cat prepared; false; }
}

it_mends_its_slices() {
  local name
  name=$(slices .metadata.name | jq -r '.[0]')
  kubectl delete resourceslice "$name" --wait=false && retry offers 9 &&
    kubectl patch resourceslice "$name" --type json -p '[{"op": "remove", "path": "/spec/devices/0"}]' && retry offers 9
}

a_dead_rail_is_withdrawn() {
  claim early mlx5_1 && is_scheduled early || return
  for rail in mlx5_1 mlx5_2; do
    # In one step, so that the driver never reads an empty file.
    echo '1: DOWN' >state && mv state roots/worker/sys/class/infiniband/$rail/ports/1/state
  done
  prepare early | grep 'cannot be given mlx5_1/1' && retry offers 7 && retry is_unschedulable late mlx5_2
}

# The scheduler hears of a slice a moment after it was written, so this may need a second try.
is_unschedulable() {
  kubectl delete --force --ignore-not-found --wait=false "pod/$1" && kubectl delete --ignore-not-found --timeout=10s "resourceclaim/$1" &&
    claim "$1" "$2" &&
    kubectl wait --for=jsonpath='{.status.conditions[0].reason}'=Unschedulable "pod/$1" --timeout=10s &&
    kubectl get pod "$1" -o jsonpath='{.status.conditions[0].message}' | grep 'cannot allocate all claims'
}

it_survives_a_kill() {
  local versions
  versions=$(slices .metadata.resourceVersion)
  cp cdi/*.json spec && kill -KILL "$driver" && { wait "$driver" || true; } && start_driver &&
    cmp cdi/*.json spec && prepare "$example" | cmp - prepared && cmp cdi/*.json spec &&
    call $endpoint k8s.io.kubelet.pkg.apis.dra.v1.DRAPlugin/NodeUnprepareResources "$example" &&
    [[ -z $(ls -A cdi) && $(slices .metadata.resourceVersion) == "$versions" ]] || { cat driver.log; false; }
}

it_stops() {
  kill "$driver" && wait "$driver" && grep stopped driver.log && [[ -z $(find kubelet -type s) ]]
}
