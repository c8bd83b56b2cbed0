package io.rdmamap.micrometer;

import java.util.List;

/** Identifies one meter: a metric, and a value for each of its tag keys. */
record Series(Metric metric, List<String> tagValues) {}
