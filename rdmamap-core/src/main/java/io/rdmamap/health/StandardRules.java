package io.rdmamap.health;

import com.google.common.collect.ImmutableList;

/** The core's rules, in the order in which they run. */
final class StandardRules {
  private StandardRules() {}

  static ImmutableList<HealthRule> all() {
    return ImmutableList.<HealthRule>builder()
        .add(new DeviceHungRule())
        .add(new ExpectedPortsRule(), new PortStateRule(), new SubnetManagerRule())
        .add(new LinkRateRule(), new DeviceLostRule(), new PcieLinkRule())
        .add(new NoCountersRule(), new SaturationRule(), new CqOverrunRule())
        .add(new PortUsableRule(), new AdapterMissingRule(), new BondRule())
        .add(new AdapterLogRule(), new RailRateRule())
        .addAll(RailRules.all())
        .addAll(CounterRules.all())
        .add(new PastErrorsRule(), new CarrierRule(), new LinkHistoryRule())
        .build();
  }

  /** What a job needs, and a sound node may lack. */
  static ImmutableList<HealthRule> forJob() {
    return ImmutableList.of(
        new LockedMemoryRule(), new CgroupRule(), new GpuDirectRule(), new ArpRule());
  }
}
