package io.rdmamap.json.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import java.util.Optional;

/** One change of an inventory, without the whole devices on either side of it. */
final class ChangeJson {
  private ChangeJson() {}

  static ObjectNode of(InventoryChange change) {
    Optional<GidEntry> gid = change.laterGid().or(change::earlierGid);
    return Json.object(
        "kind",
        change.kind(),
        "device",
        change.device(),
        "port",
        change.portId().map(PortId::number),
        "state",
        change.laterPort().map(RdmaPort::state),
        "earlier",
        change.earlierValue(),
        "later",
        change.laterValue(),
        "gid",
        gid.map(InventoryJson::gid),
        "message",
        change.toString());
  }
}
