package io.rdmamap.json;

import io.rdmamap.device.Gid;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.GidType;
import io.rdmamap.device.PortState;
import io.rdmamap.placement.ContainerDevices;
import io.rdmamap.placement.Endpoint;
import io.rdmamap.placement.Endpoints;
import io.rdmamap.placement.PortUse;
import io.rdmamap.placement.Rails;
import io.rdmamap.placement.Subnet;

/** Rails, endpoints and a container's devices. */
final class PlacementForms {
  private PlacementForms() {}

  static void addTo(Forms forms) {
    forms.text(Subnet.class, Subnet::parse);
    forms.add(new Shape<>(PortUse.class).withPortId().rename("state", "condition"));
    forms.add(
        new Shape<>(Endpoint.class)
            .withPortId()
            .custom(
                "state",
                each -> Keys.of("state", DeviceForms.known(each.state(), PortState.UNKNOWN)),
                json ->
                    json.get("state")
                        .optional(state -> state.as(PortState.class))
                        .orElse(PortState.UNKNOWN))
            .custom("gid", each -> gid(each.gid()), PlacementForms::readGid));
    forms.write(Endpoints.class, all -> Keys.of("endpoints", all.list()));
    forms.write(Rails.class, rails -> rails(rails).and("ports", rails.uses()));
    forms.write(
        ContainerDevices.class, all -> Keys.of("nodes", all.nodes()).and("missing", all.missing()));
  }

  static Keys rails(Rails rails) {
    return Keys.of("rails", rails.all())
        .and("usableRails", rails.usable())
        .and("lostRails", rails.lost().values());
  }

  private static Keys gid(GidEntry entry) {
    return Keys.of("gidIndex", entry.index())
        .and("gid", entry.gid())
        .and("type", DeviceForms.known(entry.type(), GidType.UNKNOWN))
        .and("gidNetdev", entry.netdev());
  }

  private static GidEntry readGid(Field json) {
    return new GidEntry(
        json.get("gidIndex").integer(),
        json.get("gid").as(Gid.class),
        json.get("type").optional(type -> type.as(GidType.class)).orElse(GidType.UNKNOWN),
        json.get("gidNetdev").optional(Field::text));
  }
}
