package io.rdmamap.counter;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the counters of known drivers mean. One name can mean different things, so a look-up takes
 * the driver and the other names in the same folder. Thread-safe; reads nothing from the host.
 */
public final class CounterCatalog {
  private static final ImmutableList<CatalogSection> SECTIONS = CatalogSection.load();
  private static final String REPRESENTOR_PREFIX = "vport_";

  private CounterCatalog() {}

  /** Describes one counter with no context. A name that two drivers use comes back unknown. */
  public static CounterInfo describe(CounterGroup group, String name) {
    return describe(group, ImmutableList.of(name), null).get(0);
  }

  /**
   * Describes all the counters of one folder, in the order given. Unknown names pass through.
   *
   * @param driver as {@code RdmaDevice.driver()} gives it, or null to judge by the names alone
   */
  public static ImmutableList<CounterInfo> describe(
      CounterGroup group, Collection<String> names, @Nullable String driver) {
    List<CatalogSection> applicable = new ArrayList<>();
    boolean recognised = driver != null;
    for (CatalogSection section : SECTIONS.reverse()) {
      if (section.appliesTo(group, names, driver)) {
        applicable.add(section);
        recognised |= !section.isGeneral();
      }
    }
    ImmutableList.Builder<CounterInfo> infos = ImmutableList.builderWithExpectedSize(names.size());
    for (String name : names) {
      CounterInfo info = first(applicable, name);
      if (info == null && !recognised) {
        info = onlyMeaning(group, name);
      }
      infos.add(info != null ? info : byConvention(group, name));
    }
    return infos.build();
  }

  private static @Nullable CounterInfo first(List<CatalogSection> sections, String name) {
    for (CatalogSection section : sections) {
      CounterInfo info = section.rows().get(name);
      if (info != null) {
        return info;
      }
    }
    return null;
  }

  private static @Nullable CounterInfo onlyMeaning(CounterGroup group, String name) {
    CounterInfo found = null;
    for (CatalogSection section : SECTIONS) {
      CounterInfo info = section.group() == group ? section.rows().get(name) : null;
      if (info != null) {
        if (found != null) {
          return null;
        }
        found = info;
      }
    }
    return found;
  }

  private static CounterInfo byConvention(CounterGroup group, String name) {
    // mlx5 gives a representor's port its own counters under a prefix.
    if (group == CounterGroup.HARDWARE && name.startsWith(REPRESENTOR_PREFIX)) {
      String plain = name.substring(REPRESENTOR_PREFIX.length());
      return describe(group, ImmutableList.of(plain), "mlx5_core").get(0).toBuilder()
          .name(name)
          .build();
    }
    CounterInfo.Builder info = CounterInfo.builder(group, name);
    // hfi1 marks its narrow counters in their names.
    return (name.endsWith(",32") ? info.exactWidth(32) : info).build();
  }
}
