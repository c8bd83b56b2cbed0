# Sourced by scripts that run servers. Each listens on 127.0.0.1, on a port that the kernel picks,
# and is stopped when the script ends. Logs and data go to $scratch, which is then removed.
scratch=$(mktemp -d)
servers=()
trap 'stop_servers; rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
# Loopback is never reached through a proxy.
export no_proxy=127.0.0.1 NO_PROXY=127.0.0.1

# need PROGRAM:PACKAGE...: ends the script, naming all the Debian packages that are missing.
need() {
  local pair missing=()
  for pair; do
    command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "${0##*/}: these Debian packages are missing:" $(printf '%s\n' "${missing[@]}" | sort -u) >&2
  exit 1
}

# retry COMMAND...: runs it until it succeeds, for up to a minute.
retry() {
  local deadline=$((SECONDS + 60))
  until "$@" >"$scratch/retry.log" 2>&1; do
    ((SECONDS < deadline)) || { echo "gave up on: $*"; cat "$scratch/retry.log"; return 1; } >&2
    sleep 0.2
  done
}

# start NAME COMMAND...: starts a server, which logs to $scratch/NAME.log.
start() {
  : >"$scratch/$1.log"
  "${@:2}" >>"$scratch/$1.log" 2>&1 </dev/null &
  servers+=($!)
}

# logged_port NAME PREFIX: waits for the port number that follows PREFIX in a server's log.
logged_port() {
  retry grep -q "$2[1-9]" "$scratch/$1.log" || { cat "$scratch/$1.log" >&2; return 1; }
  sed -n "s/.*$2\([1-9][0-9]*\).*/\1/p" "$scratch/$1.log" | head -n 1
}

stop_servers() {
  ((${#servers[@]} > 0)) || return 0
  kill "${servers[@]}" 2>/dev/null || true
  wait "${servers[@]}" 2>/dev/null || true
  servers=()
}

# start_serve NAME OPTION...: runs `rdmamap serve`, and sets serve_url, which has no path.
start_serve() {
  local port
  start "$1" "${BASH_SOURCE[0]%/*}/../rdmamap" serve --port 0 "${@:2}"
  port=$(logged_port "$1" '127.0.0.1:') && serve_url=http://127.0.0.1:$port
}

# start_node_exporter OPTION...: runs only the collectors named, and sets node_exporter_url.
start_node_exporter() {
  local port
  start node_exporter prometheus-node-exporter --web.listen-address=127.0.0.1:0 \
    --web.disable-exporter-metrics --collector.disable-defaults "$@"
  port=$(logged_port node_exporter 'address=127.0.0.1:') &&
    node_exporter_url=http://127.0.0.1:$port/metrics
}
