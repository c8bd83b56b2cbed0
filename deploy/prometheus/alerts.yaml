# Alerts on the metrics of rdmamap serve, under any job name; see docs/deploy.md.
# The exporter judges the counters itself, so these hold no limits. Its --limit changes those.
groups:
  - name: rdmamap
    rules:
      # A fault of a moment fails the host for the exporter's quiet minute, and must page nobody.
      - alert: RdmaHostFailed
        expr: max without (verdict) (rdma_health_verdict{verdict="failed"}) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The RDMA hardware of {{ $labels.instance }} has failed"
          description: >-
            Drain the host; its /report says what to check. Rules that fail it:
            {{- range printf "rdma_health_findings{job=%q,instance=%q,severity='failed'}" $labels.job $labels.instance | query | sortByLabel "rule" }}
            {{ .Labels.rule }} ({{ .Labels.device }}){{ end }}

      - alert: RdmaHostDegraded
        expr: max without (verdict) (rdma_health_verdict{verdict="degraded"}) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The RDMA hardware of {{ $labels.instance }} is degraded"
          description: >-
            Jobs still run, but may be slow; the host's /report says what to check. Rules that degrade it:
            {{- range printf "rdma_health_findings{job=%q,instance=%q,severity='degraded'}" $labels.job $labels.instance | query | sortByLabel "rule" }}
            {{ .Labels.rule }} ({{ .Labels.device }}){{ end }}

      - alert: RdmaHostUnknown
        expr: max without (verdict) (rdma_health_verdict{verdict="unknown"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The RDMA health of {{ $labels.instance }} is unknown"
          description: The host shows no adapter, or something could not be read. Its /report says what.

      # Against the number that was declared with --expect-ports or, failing that, the number found or lost.
      - alert: RdmaRailsMissing
        expr: (rdma_rails_expected or rdma_rails + rdma_rails_lost) - rdma_rails_usable > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is short of {{ $value }} RDMA rail(s)"
          description: Run rdmamap topology on the host, to see which rails cannot be used and why.

      - alert: RdmaAdapterHung
        expr: rdma_device_responding == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.device }} on {{ $labels.instance }} does not answer"
          description: Look for firmware timeouts in the kernel log. The adapter may need a reset.

      # An exporter that has gone sends no verdict, which would otherwise pass for good news.
      - alert: RdmaExporterDown
        expr: up == 0 and on (job, instance) last_over_time(rdma_health_ready[1d])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "rdmamap on {{ $labels.instance }} cannot be scraped"
          description: Nothing is known of this host's RDMA hardware until the exporter is back.
