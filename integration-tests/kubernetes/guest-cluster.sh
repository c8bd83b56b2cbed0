# Starts a one-node Kubernetes in the guest, which has no network card. The node is "localhost".
[[ $(findmnt -rno SOURCE,FSTYPE /usr) == "usr 9p" ]] || { echo "this is not the guest of bin/kubelet-tests" >&2; exit 2; }
export PATH=/run/kube/bin:$stage/bin:$PATH GOGC=400 KUBECONFIG=/run/kube/admin
export CONTAINERD_NAMESPACE=k8s.io CONTAINERD_SNAPSHOTTER=native
mkdir -p /run/kube/{bin,cni} /run/cdi /var/lib /var/log
cd /run/kube
# These run often, and a shared folder is slow.
cp "$stage"/bin/{kubectl,containerd-shim-runc-v2,runc} bin

start() { "$@" >>"$logs/$1.log" 2>&1 & }

# await COMMAND...: runs it until it succeeds. Emulation on a busy machine can take minutes.
await() {
  local end=$((SECONDS + 600))
  until "$@" >awaited 2>&1; do
    ((SECONDS < end)) || { echo "gave up on: $*"; cat awaited; return 1; }
    sleep 3
  done
}

hostname localhost
mount -t cgroup2 cgroup2 /sys/fs/cgroup
mount --make-rshared /
# With no kube-proxy, the API server itself listens at the address that pods are told.
ip address add 10.0.0.1/32 dev lo

token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
echo "$token,admin,1,system:masters" >tokens.csv
cat >admin <<CONFIG
apiVersion: v1
kind: Config
clusters: [{name: guest, cluster: {server: "https://10.0.0.1", certificate-authority: $stage/cert.pem}}]
users: [{name: guest, user: {token: "$token"}}]
contexts: [{name: guest, context: {cluster: guest, user: guest}}]
current-context: guest
CONFIG
start etcd --data-dir etcd --unsafe-no-fsync --listen-peer-urls http://127.0.0.1:2380 \
  --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379
# With etcd 3.4, SizeBasedListCostEstimate fails and tries again without end.
start kube-apiserver --etcd-servers=http://127.0.0.1:2379 --bind-address=10.0.0.1 --advertise-address=10.0.0.1 \
  --secure-port=443 --endpoint-reconciler-type=none --service-cluster-ip-range=10.0.0.0/24 \
  --tls-cert-file="$stage/cert.pem" --tls-private-key-file="$stage/key.pem" --token-auth-file=tokens.csv \
  --authorization-mode=RBAC --service-account-key-file="$stage/key.pem" \
  --service-account-signing-key-file="$stage/key.pem" --service-account-issuer=https://10.0.0.1 \
  --kubelet-preferred-address-types=Hostname --disable-admission-plugins=TaintNodesByCondition \
  --enable-priority-and-fairness=false --feature-gates=SizeBasedListCostEstimate=false

echo '{"cniVersion": "1.0.0", "name": "pods", "plugins":
  [{"type": "ptp", "ipam": {"type": "host-local", "subnet": "10.1.0.0/24"}}]}' >cni/pods.conflist
# The native snapshotter needs no overlay module.
cat >containerd.toml <<CONFIG
version = 2
[plugins."io.containerd.grpc.v1.cri"]
enable_cdi = true
sandbox_image = "test/pause:1"
containerd.snapshotter = "native"
cni.conf_dir = "/run/kube/cni"
cni.bin_dir = "$stage/bin"
CONFIG
start containerd --config containerd.toml
for image in "$stage"/*.image; do await ctr images import "$image"; done
await kubectl get --raw /readyz

cat >kubelet.yaml <<CONFIG
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: 127.0.0.1
tlsCertFile: $stage/cert.pem
tlsPrivateKeyFile: $stage/key.pem
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
localStorageCapacityIsolation: false
makeIPTablesUtilChains: false
podLogsDir: $logs/pods
resolvConf: ""
CONFIG
start_kubelet() {
  start kubelet --config kubelet.yaml --kubeconfig admin --node-ip 10.0.0.1 --housekeeping-interval 1m -v 2
  kubelet=$!
}
start_kubelet
start kube-scheduler --kubeconfig admin --leader-elect=false --secure-port=0
start kube-controller-manager --kubeconfig admin --leader-elect=false --secure-port=0 --root-ca-file="$stage/cert.pem" \
  --controllers=resourceclaim-controller,daemonset-controller,serviceaccount-controller,root-ca-certificate-publisher-controller
await kubectl wait --for=condition=Ready node/localhost --timeout=60s
