package io.rdmamap.fabric;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.internal.Descriptions;
import io.rdmamap.fabric.internal.NodeRecord;
import io.rdmamap.fabric.internal.Request;
import java.util.List;
import java.util.function.Predicate;

/**
 * Which nodes to look for. Whichever of its ports matches, a node is found with all of them.
 *
 * @param requests with none, the whole table is fetched and filtered here
 */
record NodeQuery(
    String words, List<Request<List<NodeRecord>>> requests, Predicate<FabricNode> filter) {

  static NodeQuery all() {
    return new NodeQuery("any name", List.of(), node -> true);
  }

  /** Finds the node that has this node GUID or port GUID. */
  static NodeQuery guid(Guid guid) {
    return new NodeQuery(
        "the GUID " + guid,
        List.of(NodeRecord.ofNode(guid), NodeRecord.ofPort(guid)),
        node ->
            node.nodeGuid().equals(guid)
                || node.ports().stream().anyMatch(port -> port.portGuid().equals(guid)));
  }

  /**
   * Finds the node that has this LID: one in each subnet, at most.
   *
   * @throws IllegalArgumentException if it is not from 1 to 49151
   */
  static NodeQuery lid(int lid) {
    checkArgument(NodeRecord.isUnicast(lid), "a port's LID is from 1 to 49151, not %s", lid);
    return new NodeQuery("the LID " + lid, List.of(NodeRecord.atLid(lid)), node -> true);
  }

  /** Finds the nodes that have this description, or this name in it, in any case. */
  static NodeQuery description(String text) {
    Predicate<String> same = name -> Ascii.equalsIgnoreCase(name, text);
    return new NodeQuery(
        "the description \"" + text + "\"",
        List.of(),
        node ->
            same.test(node.description())
                || (node.isSwitch() ? Descriptions.switchName(node.description()) : node.hostName())
                    .filter(same)
                    .isPresent());
  }

  /**
   * Reads a GUID ({@code 0002:c903:0000:0030}, {@code 0x2c90300000030}), a LID ({@code 31}, {@code
   * 0x1f}), or else a description.
   *
   * @throws IllegalArgumentException if the text is empty, or is a mistyped GUID or LID
   */
  static NodeQuery parse(String text) {
    String given = text.strip();
    String lower = Ascii.toLowerCase(given);
    checkArgument(!given.isEmpty(), "expected a GUID, a LID or a description, not nothing");
    if (lower.matches("[0-9]{1,9}")) {
      return lid(Integer.parseInt(lower));
    } else if (lower.matches("0x[0-9a-f]{1,4}")) {
      return lid(Integer.decode(lower));
    } else if (lower.matches("0x[0-9a-f]{5,15}")) {
      return guid(Guid.parse(Strings.padStart(lower.substring(2), 16, '0')));
    } else if (lower.matches("0x\\S*|[0-9a-f]{16}|[0-9a-f]*(:[0-9a-f]*){2,}")) {
      return guid(Guid.parse(lower));
    }
    return description(given);
  }

  RdmaException notFound(List<Problem> problems) {
    return new RdmaException(
        "no node on the fabric has "
            + words
            + (problems.isEmpty()
                ? ". One whose links are all down is not listed"
                : ", but not all of it could be asked: " + problems.get(0)));
  }

  /** Returns whether at most one node of all subnets can match. */
  boolean isByGuid() {
    return requests.size() > 1;
  }

  boolean matches(FabricNode node) {
    return filter.test(node);
  }

  /** Returns words such as {@code the LID 31}. */
  @Override
  public String toString() {
    return words;
  }
}
