# Sourced by bin/monitoring-tests: checks the unit, the alerts and the dashboard in deploy/.

# systemd-analyze only warns of a setting that it does not know.
unit_is_valid() { diff /dev/null <(systemd-analyze verify deploy/systemd/rdmamap.service 2>&1 || echo refused); }

check "systemd-analyze: the unit is valid" unit_is_valid
check "systemd-analyze: its exposure is at most 2.0 of 10" \
  systemd-analyze security --offline=true --threshold=20 deploy/systemd/rdmamap.service
check "promtool: the alerts pass their tests" promtool test rules deploy/prometheus/alerts.test.yaml

# One host has every fault, on mlx5_0 to mlx5_3, and one only a slow link. The third shows no adapter.
# On a busy machine a sound device can miss a short deadline, which must not count for long.
start_serve sick --simulate gpu-node --quiet-time 1 --expect-ports 8 --fault={dead-rail,slow-link,worn-cable,hung-adapter}
sick=${serve_url#http://}
start_serve degraded --simulate connectx8 --timeout 60 --fault slow-link
degraded=${serve_url#http://}
mkdir -p "$scratch/empty/sys/class"
start_serve empty --root "$scratch/empty" --timeout 60
empty=${serve_url#http://} empty_pid=${servers[-1]}
cat >"$scratch/deploy.yml" <<CONFIG
global: {scrape_interval: 5s, scrape_timeout: 5s, evaluation_interval: 1s}
rule_files: ["$project/deploy/prometheus/alerts.yaml"]
scrape_configs:
  - {job_name: any, static_configs: [{targets: ["$sick", "$degraded", "$empty"]}]}
CONFIG
start deploy prometheus --web.listen-address=127.0.0.1:0 \
  --config.file="$scratch/deploy.yml" --storage.tsdb.path="$scratch/deploy-tsdb"
deploy_port=$(logged_port deploy 'address=127.0.0.1:')

# finds QUERY: the query has a result, with its variables filled in as Grafana would.
finds() {
  local query=${1//'$instance'/.+}
  get "http://127.0.0.1:$deploy_port/api/v1/query" --data-urlencode "query=${query//'$__rate_interval'/30s}" |
    jq -e '.data.result | length > 0'
}

panel() { jq -er --arg title "$1" '.panels[] | select(.title == $title).targets[0].expr' deploy/grafana/dashboard.json; }

every_query_has_data() {
  local query queries
  mapfile -t queries < <(jq -r '.panels[].targets[].expr' deploy/grafana/dashboard.json)
  ((${#queries[@]} > 10))
  for query in "${queries[@]}"; do retry finds "$query"; done
}

panels_show_the_faults() {
  retry finds "$(panel 'Hosts failed') == 1"
  retry finds "$(panel 'Hosts degraded') == 1"
  retry finds "$(panel 'Hosts unknown') == 1"
  retry finds "$(panel 'Rails missing') == 2"
  retry finds "count($(panel Verdict)) == 3 and sum($(panel Verdict)) == 1 + 2 + 3"
  retry finds "$(panel Findings) and on (device, rule) rdma_health_findings{device=\"mlx5_2\",rule=\"symbol-errors\"}"
  retry finds "($(panel 'Link rate')) == 100e9 and on (instance, device) rdma_port_state{instance=\"$sick\",device=\"mlx5_1\"}"
  retry finds "count($(panel 'Link errors') > 10) == 1"
  retry finds "count($(panel 'Lost packets') > 100) == 1"
  retry finds "count($(panel 'Adapters not answering') == 1) == 1"
}

# Each alert is pending at once; when it fires is in alerts.test.yaml.
alerts_are_raised() {
  local alert
  for alert in HostFailed:$sick RailsMissing:$sick AdapterHung:$sick HostDegraded:$degraded HostUnknown:$empty; do
    retry finds "ALERTS{alertname=\"Rdma${alert%%:*}\",instance=\"${alert#*:}\"}"
  done
  kill "$empty_pid"
  retry finds "ALERTS{alertname=\"RdmaExporterDown\",instance=\"$empty\"}"
  retry finds "$(panel 'Exporters down') == 1"
}

check "Prometheus: each of the dashboard's queries has data" every_query_has_data
check "Prometheus: its panels show the simulated faults" panels_show_the_faults
check "Prometheus: each alert is raised by a real exporter" alerts_are_raised
