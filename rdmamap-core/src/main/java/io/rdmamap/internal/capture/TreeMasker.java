package io.rdmamap.internal.capture;

import com.google.common.collect.ImmutableSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Masks a captured tree. Text in a file that it does not know is dropped, not trusted. */
public final class TreeMasker {
  private static final ImmutableSet<String> IDENTIFIERS =
      ImmutableSet.of("node_guid", "sys_image_guid", "address");

  /** What says nothing about which machine this is, once names are masked. */
  private final Matcher harmlessName =
      Pattern.compile(
              "node_type|fw_ver|hca_type|hw_rev|board_id|parent|uevent|ibdev|dev|state|phys_state|rate"
                  + "|link_layer|lid|sm_lid|cap_mask|vendor|device|class|revision|subsystem_(vendor|device)"
                  + "|local_cpulist|(current|max)_link_speed|dev_id|flags|operstate|mode|slaves|pkey"
                  + "|mii_status|trust|default_roce_mode"
                  + "|phys_port_name|netns_mode|aer_dev_[a-z]+|temp[0-9]+_label"
                  + "|type|config|sys_vendor|product_name|cpuinfo|limits|status|rdma\\.(max|current)")
          .matcher("");

  private final Matcher smallNumber = Pattern.compile("-?[0-9]{0,9}").matcher("");
  private final Matcher harmlessFolder =
      Pattern.compile(".*/(counters(_ext)?|hw_counters|cm_[a-z_]+|pkeys|gid_attrs/(types|ndevs))")
          .matcher("");

  private static final ImmutableSet<String> DRIVERS_DESCRIPTIONS =
      ImmutableSet.of("", "rxe", "Software iWARP stack", "Broadcom NetXtreme-C/E RoCE Driver HCA");

  /** As rdma-ndd writes it: the host, then the device. */
  private static final Pattern HOST_AND_DEVICE =
      Pattern.compile("(\\S+)( (?:HCA-[0-9]+|(?:mlx[45]|hfi1)_(?:bond_)?[0-9]+))");

  private final Pseudonyms pseudonyms;
  private final SettingsMasker settings;
  private final Map<String, String> folders = new HashMap<>();
  private final Map<String, String> descriptions = new HashMap<>();
  private final Set<String> iwarpDevices = new HashSet<>();

  private TreeMasker(Pseudonyms pseudonyms) {
    this.pseudonyms = pseudonyms;
    this.settings = new SettingsMasker(pseudonyms);
  }

  public static List<Entry> mask(List<Entry> entries, Pseudonyms pseudonyms) {
    TreeMasker masker = new TreeMasker(pseudonyms);
    for (Entry entry : entries) {
      if (entry.name().equals("node_desc")) {
        masker.descriptions.put(entry.parent(), entry.text().strip());
      } else if (entry.name().equals("node_type") && entry.text().contains("RNIC")) {
        masker.iwarpDevices.add(entry.parent());
      }
    }
    return entries.stream().map(masker::mask).toList();
  }

  private Entry mask(Entry entry) {
    String text = entry.text();
    if (entry.kind() == Entry.Kind.FILE) {
      String value = text.strip();
      String masked = settings.value(entry, value).orElseGet(() -> value(entry, value));
      text = masked.equals(value) ? text : masked + "\n";
    } else {
      text = pseudonyms.names(text);
    }
    if (entry.kind() == Entry.Kind.DIRECTORY && entry.count() == 1) {
      return new Entry(entry.kind(), folder(entry.path()), text);
    }
    return new Entry(
        entry.kind(), folder(entry.parent()), pseudonyms.names(entry.name()), text, entry.count());
  }

  private String folder(String path) {
    return folders.computeIfAbsent(path, unused -> pseudonyms.names(settings.folder(path)));
  }

  private String value(Entry entry, String value) {
    String name = entry.name();
    if (IDENTIFIERS.contains(name)) {
      return pseudonyms.groups(value);
    } else if (entry.parent().endsWith("/gids")) {
      String device = entry.parent().replaceFirst("/ports/[0-9]+/gids$", "");
      return iwarpDevices.contains(device) ? pseudonyms.iwarpGid(value) : pseudonyms.groups(value);
    }
    if (name.equals("traffic_class")) {
      // Its other lines are rules for single addresses.
      return value
          .lines()
          .filter(line -> line.matches("Global tclass=-?[0-9]+"))
          .findFirst()
          .orElse("");
    } else if (name.equals("boot_id")) {
      return ""; // One stand-in would make every boot the same.
    }
    // bnxt_re repeats the description as its hca_type; with no description, assume that it does.
    if (name.equals("node_desc")
        || (name.equals("hca_type")
            && value.equals(descriptions.getOrDefault(entry.parent(), value))
            && !value.matches("MT[0-9]+"))) {
      return description(value);
    }
    boolean harmless =
        harmlessName.reset(name).matches()
            || harmlessFolder.reset(entry.parent()).matches()
            || (!name.contains("serial") && smallNumber.reset(value).matches());
    return harmless ? pseudonyms.names(value) : "masked";
  }

  private String description(String value) {
    if (DRIVERS_DESCRIPTIONS.contains(value)) {
      return value;
    }
    Matcher usual = HOST_AND_DEVICE.matcher(value);
    return usual.matches()
        ? pseudonyms.hostName(usual.group(1)) + usual.group(2)
        : pseudonyms.hostName(value);
  }
}
