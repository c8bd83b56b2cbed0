package io.rdmamap.internal.device;

import io.rdmamap.device.Gid;
import io.rdmamap.device.GidType;
import io.rdmamap.device.Guid;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortState;
import java.util.List;
import java.util.function.Function;

/**
 * The parsers of {@link Values} as functions. Method references would do, but the JVM makes a class
 * for each one as it runs, and a program's first listing would wait for them.
 */
final class Parser<T> implements Function<String, T> {
  static final Parser<Integer> NUMBER = new Parser<>("number");
  static final Parser<Long> UNSIGNED = new Parser<>("unsigned");
  static final Parser<Integer> NUMA_NODE = new Parser<>("numaNode");
  static final Parser<int[]> MAJOR_MINOR = new Parser<>("majorMinor");
  static final Parser<List<Integer>> CPU_LIST = new Parser<>("cpuList");
  static final Parser<Double> LINK_SPEED = new Parser<>("linkSpeed");
  static final Parser<NodeType> NODE_TYPE = new Parser<>("nodeType");
  static final Parser<LinkLayer> LINK_LAYER = new Parser<>("linkLayer");
  static final Parser<PortState> PORT_STATE = new Parser<>("portState");
  static final Parser<PhysicalState> PHYSICAL_STATE = new Parser<>("physicalState");
  static final Parser<LinkRate> RATE = new Parser<>("rate");
  static final Parser<Guid> GUID = new Parser<>("guid");
  static final Parser<Gid> GID = new Parser<>("gid");
  static final Parser<GidType> GID_TYPE = new Parser<>("gidType");

  private final String kind;

  private Parser(String kind) {
    this.kind = kind;
  }

  @Override
  @SuppressWarnings("unchecked") // Each constant's type is that of its case.
  public T apply(String text) {
    Object value =
        switch (kind) {
          case "number" -> Values.number(text);
          case "unsigned" -> Values.unsigned(text);
          case "numaNode" -> Values.numaNode(text);
          case "majorMinor" -> Values.majorMinor(text);
          case "cpuList" -> Values.cpuList(text);
          case "linkSpeed" -> Values.linkSpeed(text);
          case "nodeType" -> Values.nodeType(text);
          case "linkLayer" -> Values.linkLayer(text);
          case "portState" -> Values.portState(text);
          case "physicalState" -> Values.physicalState(text);
          case "rate" -> LinkRate.parse(text);
          case "guid" -> Guid.parse(text);
          case "gid" -> Gid.parse(text);
          case "gidType" -> GidReader.parseType(text);
          default -> throw new AssertionError(kind);
        };
    return (T) value;
  }
}
