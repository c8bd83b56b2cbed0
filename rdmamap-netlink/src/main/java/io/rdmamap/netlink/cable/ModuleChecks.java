package io.rdmamap.netlink.cable;

import com.google.common.collect.Lists;
import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Transceiver;
import io.rdmamap.cable.Transceiver.Lane;
import io.rdmamap.cable.Transceiver.Limits;
import io.rdmamap.health.Finding;
import io.rdmamap.health.Severity;
import io.rdmamap.internal.health.Words;
import io.rdmamap.netlink.cable.CableRule.Subject;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;

/** Light and heat, against the limits that the hardware itself gives. */
final class ModuleChecks {
  private static final String CLEAN =
      "clean and reseat the fibre at both ends; if that does not help, replace it, then the far module";
  private static final String COOL = "check the fans, the airflow and the heat sink";

  private ModuleChecks() {}

  static void light(Subject subject) {
    Cable cable = subject.cable();
    Transceiver module = cable.module().orElse(null);
    if (module == null) {
      subject.lack("module");
      return;
    } else if (module.copper() || cable.state() == Cable.State.DISABLED) {
      return;
    } else if (module.lanes().isEmpty()) {
      subject.skip(String.join("; ", module.notes()));
      return;
    }
    List<Lane> used = cable.usedLanes();
    // With no lane alive, none of them can be a spare.
    List<Lane> dark =
        (used.isEmpty() ? module.lanes() : used).stream().filter(module::isDark).toList();
    if (!dark.isEmpty()) {
      String lanes = Words.some(Lists.transform(dark, Lane::lane));
      subject
          .reportCable(
              Severity.DEGRADED,
              (dark.size() == 1 ? "lane " + lanes + " receives" : "lanes " + lanes + " receive")
                  + " no light")
          .value("dark")
          .limit(light(module.rxLimits().low().orElse(0.001)))
          .advice("check that the far port is on and the fibre is plugged in; then " + CLEAN);
    }
    for (Lane lane : used) {
      String which = "lane " + lane.lane();
      if (!dark.contains(lane)) {
        boolean bright =
            lane.rxMilliwatts().orElse(0) > module.rxLimits().high().orElse(Double.NaN);
        judge(
                subject,
                severityOf(lane.rxMilliwatts(), module.rxLimits()),
                which + " receives",
                lane.rxMilliwatts(),
                module.rxLimits(),
                ModuleChecks::light)
            .ifPresent(
                it ->
                    it.advice(
                        bright
                            ? "check that both ends are of one kind, or add an attenuator"
                            : CLEAN));
      }
      judge(
              subject,
              severityOf(lane.txMilliwatts(), module.txLimits()),
              which + " sends",
              lane.txMilliwatts(),
              module.txLimits(),
              ModuleChecks::light)
          .ifPresent(
              it -> it.advice("if this worsens or the far end counts errors, replace this module"));
      judge(
              subject,
              Severity.NOTE,
              which + "'s laser draws",
              lane.biasMilliamps(),
              module.biasLimits(),
              value -> format("%.1f mA", value))
          .ifPresent(it -> it.advice("the laser may be wearing out: plan to replace this module"));
    }
    if (module.rxLimits().low().isEmpty() && dark.isEmpty()) {
      subject.skip("the module gives no limit on its light");
    }
  }

  /** Light that is a little too bright does no harm, and leaves a margin. */
  private static Severity severityOf(OptionalDouble milliwatts, Limits limits) {
    return limits.marginDb(milliwatts.orElse(0)).orElse(0) < 0 ? Severity.DEGRADED : Severity.NOTE;
  }

  static void temperature(Subject subject) {
    Cable cable = subject.cable();
    Transceiver module =
        cable
            .module()
            .filter(it -> it.celsius().isPresent() && it.celsiusLimits().high().isPresent())
            .orElse(null);
    if (module != null) {
      boolean cold =
          module.celsius().getAsDouble() < module.celsiusLimits().low().orElse(Double.NaN);
      judge(
              subject,
              Severity.DEGRADED,
              "its module is at",
              module.celsius(),
              module.celsiusLimits(),
              ModuleChecks::heat)
          .ifPresent(
              it ->
                  it.advice(
                      (cold ? "check the temperature of the air intake" : COOL)
                          + "; if its neighbours are fine, replace the module"));
    }
    List<Cable.Sensor> sensors =
        cable.temperatures().stream().filter(it -> it.limitCelsius().isPresent()).toList();
    for (Cable.Sensor sensor : sensors) {
      double limit = sensor.limitCelsius().getAsDouble();
      if (sensor.celsius() > limit && !(sensor.isOfModule() && module != null)) {
        subject
            .reportCable(
                Severity.DEGRADED,
                "the sensor "
                    + sensor.name()
                    + " is at "
                    + heat(sensor.celsius())
                    + ", over its limit of "
                    + heat(limit))
            .value(heat(sensor.celsius()))
            .limit(heat(limit))
            .advice(COOL);
      }
    }
    if (module == null && sensors.isEmpty()) {
      subject.skip(cable.absent().getOrDefault("temperatures", "its sensors have no limits"));
    }
  }

  private static Optional<Finding.Builder> judge(
      Subject subject,
      Severity severity,
      String what,
      OptionalDouble value,
      Limits limits,
      DoubleFunction<String> unit) {
    if (value.isEmpty()) {
      return Optional.empty();
    }
    String shown = unit.apply(value.getAsDouble());
    return limits
        .crossedBy(value.getAsDouble())
        .map(
            limit ->
                subject
                    .reportCable(
                        severity,
                        what
                            + " "
                            + shown
                            + ", beyond its "
                            + limit.getKey()
                            + " of "
                            + unit.apply(limit.getValue()))
                    .value(shown)
                    .limit(unit.apply(limit.getValue())));
  }

  private static String light(double milliwatts) {
    return format("%.2f dBm", Transceiver.dbm(milliwatts));
  }

  private static String heat(double celsius) {
    return format("%.1f C", celsius);
  }

  private static String format(String form, double value) {
    return String.format(Locale.ROOT, form, value);
  }
}
