# promtool test rules deploy/prometheus/alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - name: a sound host raises nothing, and neither does another job's dead target
    interval: 1m
    input_series:
      - {series: 'up{job="rdma",instance="a"}', values: 1x20}
      - {series: 'up{job="web",instance="a"}', values: 0x20}
      - {series: 'rdma_health_ready{job="rdma",instance="a"}', values: 1x20}
      - {series: 'rdma_health_verdict{job="rdma",instance="a",verdict="healthy"}', values: 1x20}
      - {series: 'rdma_health_verdict{job="rdma",instance="a",verdict="degraded"}', values: 0x20}
      - {series: 'rdma_health_verdict{job="rdma",instance="a",verdict="failed"}', values: 0x20}
      - {series: 'rdma_health_verdict{job="rdma",instance="a",verdict="unknown"}', values: 0x20}
      - {series: 'rdma_device_responding{job="rdma",instance="a",device="mlx5_0"}', values: 1x20}
      # The ninth rail is spare.
      - {series: 'rdma_rails{job="rdma",instance="a"}', values: 9x20}
      - {series: 'rdma_rails_expected{job="rdma",instance="a"}', values: 8x20}
      - {series: 'rdma_rails_usable{job="rdma",instance="a"}', values: 8x20}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 20m, exp_samples: []}

  - name: a failed host names its own faults after two minutes, and one flap raises nothing
    interval: 1m
    input_series:
      - {series: 'rdma_health_verdict{job="rdma",instance="a",verdict="failed"}', values: 0 1 1 1 0}
      - {series: 'rdma_health_verdict{job="rdma",instance="flapped",verdict="failed"}', values: 0 0 1 1 0}
      - {series: 'rdma_health_findings{job="rdma",instance="a",rule="symbol-errors",device="mlx5_3",severity="failed"}', values: _ _ 1 1}
      - {series: 'rdma_health_findings{job="rdma",instance="a",rule="link-flap",device="mlx5_1",severity="failed"}', values: _ _ 1 1}
      - {series: 'rdma_health_findings{job="rdma",instance="a",rule="past-errors",device="mlx5_3",severity="note"}', values: 1x4}
      - {series: 'rdma_health_findings{job="rdma",instance="b",rule="port-state",device="mlx5_0",severity="failed"}', values: 1x4}
    alert_rule_test:
      - {alertname: RdmaHostFailed, eval_time: 2m, exp_alerts: []}
      - alertname: RdmaHostFailed
        eval_time: 3m
        exp_alerts:
          - exp_labels: {job: rdma, instance: a, severity: critical}
            exp_annotations:
              summary: The RDMA hardware of a has failed
              description: "Drain the host; its /report says what to check. Rules that fail it: link-flap (mlx5_1) symbol-errors (mlx5_3)"
      - {alertname: RdmaHostFailed, eval_time: 4m, exp_alerts: []}

  - name: a dead and a lost rail with nothing declared, and two lost of the eight declared
    interval: 1m
    input_series:
      - {series: 'rdma_health_verdict{job="rdma",instance="a",verdict="degraded"}', values: 1x10}
      - {series: 'rdma_health_findings{job="rdma",instance="a",rule="port-state",device="mlx5_0",severity="degraded"}', values: 1x10}
      - {series: 'rdma_rails{job="rdma",instance="a"}', values: 7x10}
      - {series: 'rdma_rails_lost{job="rdma",instance="a"}', values: 1x10}
      - {series: 'rdma_rails_usable{job="rdma",instance="a"}', values: 6x10}
      - {series: 'rdma_rails{job="rdma",instance="b"}', values: 6x10}
      - {series: 'rdma_rails_usable{job="rdma",instance="b"}', values: 6x10}
      - {series: 'rdma_rails_expected{job="rdma",instance="b"}', values: 8x10}
    alert_rule_test:
      - alertname: RdmaRailsMissing
        eval_time: 2m
        exp_alerts:
          - exp_labels: {job: rdma, instance: a, severity: warning}
            exp_annotations:
              summary: a is short of 2 RDMA rail(s)
              description: Run rdmamap topology on the host, to see which rails cannot be used and why.
          - exp_labels: {job: rdma, instance: b, severity: warning}
            exp_annotations:
              summary: b is short of 2 RDMA rail(s)
              description: Run rdmamap topology on the host, to see which rails cannot be used and why.
      - {alertname: RdmaHostDegraded, eval_time: 9m, exp_alerts: []}
      - alertname: RdmaHostDegraded
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: rdma, instance: a, severity: warning}
            exp_annotations:
              summary: The RDMA hardware of a is degraded
              description: "Jobs still run, but may be slow; the host's /report says what to check. Rules that degrade it: port-state (mlx5_0)"

  - name: silence is never health
    interval: 1m
    input_series:
      - {series: 'rdma_health_verdict{job="rdma",instance="a",verdict="unknown"}', values: 1x60}
      - {series: 'rdma_device_responding{job="rdma",instance="b",device="mlx5_2"}', values: 0x60}
      - {series: 'up{job="rdma",instance="c"}', values: 1 0x60}
      - {series: 'rdma_health_ready{job="rdma",instance="c"}', values: 1 stale}
    alert_rule_test:
      - alertname: RdmaHostUnknown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {job: rdma, instance: a, severity: warning}
            exp_annotations:
              summary: The RDMA health of a is unknown
              description: The host shows no adapter, or something could not be read. Its /report says what.
      - alertname: RdmaAdapterHung
        eval_time: 2m
        exp_alerts:
          - exp_labels: {job: rdma, instance: b, device: mlx5_2, severity: critical}
            exp_annotations:
              summary: mlx5_2 on b does not answer
              description: Look for firmware timeouts in the kernel log. The adapter may need a reset.
      - alertname: RdmaExporterDown
        eval_time: 1h
        exp_alerts:
          - exp_labels: {job: rdma, instance: c, severity: warning}
            exp_annotations:
              summary: rdmamap on c cannot be scraped
              description: Nothing is known of this host's RDMA hardware until the exporter is back.
