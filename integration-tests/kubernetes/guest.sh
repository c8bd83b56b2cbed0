# The checks of bin/kubelet-tests, in order. They run in the guest, where rxe0 and rxe1 are cabled
# to each other. rxe2 is a third rail, which they take down.
set -euo pipefail
stage=$1 logs=$2
source "$(dirname "$0")/guest-cluster.sh"
echo "the node is ready (at $SECONDS s)"

finish() {
  kubectl get pods,resourceclaims,resourceslices,events -A -o yaml >"$logs/cluster.yaml" || true
}
trap finish EXIT

check() {
  if "${@:2}" >log 2>&1; then
    echo "ok: $1 (at $SECONDS s)"
    cat log >>"$logs/checks.log"
  else
    tail -n 30 log
    driver_log | tail -n 30
    echo "FAILED: $1"
    exit 1
  fi
}

# Logs are read from their files, since each kubectl takes seconds.
driver_log() { cat "$logs"/pods/rdmamap-driver_*/driver/*.log; }
pod_log() { cut -d ' ' -f 4- "$logs"/pods/default_"$1"_*/main/*.log; }
logs_line() { "${@:2}" | grep -E "$1"; }
create() { kubectl create --validate=false -f -; }
has_event() { kubectl get events --field-selector "involvedObject.name=$1" | grep "$2"; }

offers() {
  [[ $(kubectl get resourceslices -o jsonpath='{.items[*].spec.devices[*].attributes.rdmaDevice.string}') == "$*" ]]
}

# pod NAME HOST_NETWORK SCRIPT [DEVICE]...: starts a pod that is not root, with a claim for each device.
pod() {
  local device claims= uses=
  for device in "${@:4}"; do
    claims+="{name: $device, resourceClaimTemplateName: $device},"
    uses+="{name: $device},"
  done
  create <<POD
apiVersion: v1
kind: Pod
metadata: {name: $1}
spec:
  hostNetwork: $2
  restartPolicy: Never
  automountServiceAccountToken: false
  terminationGracePeriodSeconds: 1
  resourceClaims: [$claims]
  containers:
    - name: main
      image: test/job:1
      args: ['id; env; ls /dev/infiniband; ibv_devices; $3']
      securityContext: {runAsUser: 1000, runAsGroup: 1000, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      resources: {claims: [$uses]}
POD
}

remove() { kubectl delete pod "$@" --timeout=600s; }

the_driver_publishes() {
  ip link add spare0 type veth peer name spare1 && ip address add 192.0.2.3/32 dev spare0 &&
    ip link set spare0 up && ip link set spare1 up && rdma link add rxe2 type rxe netdev spare0 &&
    create <"$stage/driver.yaml" || return
  for device in rxe0 rxe1 rxe2; do
    cat <<TEMPLATE
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: $device}
spec:
  spec:
    devices:
      requests:
        - name: nic
          exactly:
            deviceClassName: rail.rdmamap.io
            selectors: [{cel: {expression: 'device.attributes["rdmamap.io"].rdmaDevice == "$device"'}}]
TEMPLATE
  done | create && await logs_line 'registered with the kubelet' driver_log && await offers rxe0 rxe1 rxe2
}

no_claim_gives_nothing() {
  await pod plain true 'echo done' && await logs_line '^done' pod_log plain && pod_log plain &&
    ! logs_line 'uverbs|rdma_cm|rxe|NCCL' pod_log plain
}

pingpong='ibv_rc_pingpong -g $NCCL_IB_GID_INDEX -n 20'

# The server's pod stays, and answers one client after another.
pingpong_completes() {
  pod server true "while $pingpong; do echo served; done" rxe0 && is_served client &&
    pod_log server && logs_line '^uid=1000' pod_log client && logs_line '^NCCL_IB_HCA==rxe1:1$' pod_log client &&
    [[ $(logs_line '^(uverbs|umad|issm|rdma_cm)' pod_log client | xargs) == 'rdma_cm uverbs1' ]] &&
    ! logs_line 'rxe0|rxe2' pod_log client
}

is_served() {
  pod "$1" true "until $pingpong 192.0.2.1; do sleep 3; done" rxe1 &&
    await logs_line '^20 iters in' pod_log "$1" && pod_log "$1"
}

a_pod_network_is_refused() {
  pod apart false 'echo done' rxe2 && await has_event apart 'give the pod hostNetwork: true' && remove apart
}

two_claims_name_both_ports() {
  pod both true 'echo done' rxe1 rxe2 && await logs_line '^done' pod_log both && pod_log both &&
    logs_line '^NCCL_IB_HCA==rxe1:1,rxe2:1$' pod_log both && logs_line '^UCX_NET_DEVICES=rxe1:1,rxe2:1$' pod_log both &&
    [[ $(logs_line '^uverbs' pod_log both | xargs) == 'uverbs1 uverbs2' ]]
}

a_dead_rail_stays_pending() {
  ip link set spare1 down && await offers rxe0 rxe1 && pod waiting true 'echo done' rxe2 &&
    await has_event waiting 'cannot allocate all claims'
}

is_pending() { [[ $(kubectl get pod "$1" -o jsonpath='{.status.phase}{.spec.nodeName}') == Pending ]]; }

# The server has run all along if it still answers: its pod is never restarted.
a_kill_loses_nothing() {
  local process
  process=$(cat /sys/fs/cgroup/kubepods/*/pod"$(kubectl -n rdmamap-driver get pods -o jsonpath='{.items[0].metadata.uid}')"/*/cgroup.procs |
    while read -r id; do [[ $(<"/proc/$id/comm") != java ]] || echo "$id"; done)
  kill -KILL "$process" && is_served after-kill && await offers rxe0 rxe1 &&
    grep 'prepared the claim default/after-kill' "$logs"/pods/rdmamap-driver_*/driver/1.log
}

has_new_slice() { [[ $(slice_id) != "$1" ]] && offers rxe0 rxe1; }
slice_id() { kubectl get resourceslices -o jsonpath='{.items[*].metadata.uid}'; }

a_kubelet_restart_loses_nothing() {
  local before
  before=$(slice_id) && kill "$kubelet" && { wait "$kubelet" || true; } && start_kubelet &&
    await has_new_slice "$before" && is_served after-restart
}

the_rail_returns() {
  is_pending waiting && ip link set spare1 up && await logs_line '^done' pod_log waiting
}

has_no_spec() { [[ -z $(ls -A /run/cdi) ]]; }
nothing_is_left() { remove --all && await has_no_spec; }

check "the DaemonSet registers and publishes, under its own account" the_driver_publishes
check "a pod with no claim sees no device" no_claim_gives_nothing
check "two pods that are not root complete ibv_rc_pingpong, each on its own device alone" pingpong_completes
check "RoCE is refused to a pod with a network of its own" a_pod_network_is_refused
check "a pod with two claims has both ports in its variables" two_claims_name_both_ports
check "a claim on a dead rail stays pending" a_dead_rail_stays_pending
check "killing the driver loses nothing" a_kill_loses_nothing
check "restarting the kubelet loses nothing" a_kubelet_restart_loses_nothing
check "the pending pod starts once its rail is back" the_rail_returns
check "no spec outlives its pod" nothing_is_left
