package io.rdmamap.counter;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the counters of known drivers mean. One name can mean different things, so a look-up goes by
 * the driver or, where that is unknown, by the other names in the same folder. Thread-safe; reads
 * nothing from the host.
 */
final class CounterCatalog {
  private static final ImmutableList<CatalogSection> SECTIONS = CatalogSection.load();

  /** mlx5 gives a representor's port its own counters under this prefix. */
  private static final String REPRESENTOR_PREFIX = "vport_";

  /** hfi1 marks its narrow counters in their names. */
  private static final String NARROW_SUFFIX = ",32";

  private CounterCatalog() {}

  static CounterInfo describe(CounterGroup group, String name) {
    return describe(name, group, sectionsFor(group, ImmutableList.of(name), null), true);
  }

  static ImmutableList<CounterInfo> describe(
      CounterGroup group, Collection<String> names, @Nullable String driver) {
    CatalogSection own = driverSection(group, names, driver);
    List<CatalogSection> sections = sectionsFor(group, names, own);
    ImmutableList.Builder<CounterInfo> infos = ImmutableList.builderWithExpectedSize(names.size());
    for (String name : names) {
      infos.add(describe(name, group, sections, own == null && driver == null));
    }
    return infos.build();
  }

  private static CounterInfo describe(
      String name, CounterGroup group, List<CatalogSection> sections, boolean mayBorrow) {
    if (name.endsWith(NARROW_SUFFIX)) {
      CatalogSection hfi1 = driverSection(group, ImmutableList.of(), "hfi1");
      String plain = name.substring(0, name.length() - NARROW_SUFFIX.length());
      CounterInfo info = hfi1 == null ? null : hfi1.rows().get(plain);
      return (info == null ? CounterInfo.builder(group, name) : info.toBuilder().name(name))
          .exactWidth(32)
          .build();
    } else if (group == CounterGroup.HARDWARE && name.startsWith(REPRESENTOR_PREFIX)) {
      String plain = name.substring(REPRESENTOR_PREFIX.length());
      return describe(group, ImmutableList.of(plain), "mlx5_core").get(0).toBuilder()
          .name(name)
          .build();
    }
    for (CatalogSection section : sections) {
      CounterInfo info = section.rows().get(name);
      if (info != null) {
        return info;
      }
    }
    CounterInfo common = commonMeaning(group, name);
    return mayBorrow
        ? common
        : CounterInfo.builder(group, name).symptom(common.symptom().orElse(null)).build();
  }

  /** Returns whether any driver has a counter with one of these symptoms in this folder. */
  static boolean hasAny(CounterGroup group, Set<Symptom> symptoms) {
    return !symptoms.isEmpty()
        && SECTIONS.stream()
            .filter(section -> section.group() == group)
            .flatMap(section -> section.rows().values().stream())
            .anyMatch(info -> symptoms.contains(info.symptom().orElse(null)));
  }

  private static @Nullable CatalogSection driverSection(
      CounterGroup group, Collection<String> names, @Nullable String driver) {
    boolean known = false;
    CatalogSection likeliest = null;
    for (CatalogSection section : SECTIONS) {
      boolean itsOwn = section.drivers().contains(driver);
      known |= itsOwn;
      if (section.group() != group || section.drivers().isEmpty()) {
        continue;
      } else if (itsOwn) {
        return section;
      }
      if (section.isSignedBy(names)
          && (likeliest == null || section.countKnown(names) > likeliest.countKnown(names))) {
        likeliest = section;
      }
    }
    return known ? null : likeliest;
  }

  /** Returns the sections that apply, the one that prevails first. */
  private static List<CatalogSection> sectionsFor(
      CounterGroup group, Collection<String> names, @Nullable CatalogSection own) {
    List<CatalogSection> sections = new ArrayList<>();
    if (own != null) {
      sections.add(own);
    }
    for (CatalogSection section : SECTIONS.reverse()) {
      if (section.group() == group
          && section.drivers().isEmpty()
          && (section.signatures().isEmpty() || section.isSignedBy(names))) {
        sections.add(section);
      }
    }
    return sections;
  }

  /** Returns what all the drivers that have this name agree on. */
  private static CounterInfo commonMeaning(CounterGroup group, String name) {
    CounterInfo common = null;
    for (CatalogSection section : SECTIONS) {
      CounterInfo info = section.group() == group ? section.rows().get(name) : null;
      if (info != null) {
        common = common == null || common.equals(info) ? info : withoutWidthOrScope(info);
      }
    }
    return common != null ? common : CounterInfo.builder(group, name).build();
  }

  /** Drivers that share a name differ in nothing else, which a test of the catalogue ensures. */
  private static CounterInfo withoutWidthOrScope(CounterInfo info) {
    return CounterInfo.builder(info.group(), info.name())
        .description(info.description().orElseThrow())
        .kind(info.kind())
        .unit(info.unit())
        .category(info.category())
        .symptom(info.symptom().orElse(null))
        .build();
  }
}
