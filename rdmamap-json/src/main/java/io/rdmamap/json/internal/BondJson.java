package io.rdmamap.json.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.device.Bond;

/** The bond beneath a port. */
final class BondJson {
  private BondJson() {}

  static ObjectNode of(Bond bond) {
    return Json.object(
        "netdev",
        bond.netdev(),
        "mode",
        bond.mode(),
        "members",
        Json.array(bond.members(), BondJson::member));
  }

  static Bond read(Field json) {
    return Bond.of(
        json.get("netdev").text(),
        json.get("mode").textOrNull(),
        json.get("members").list(BondJson::readMember));
  }

  private static ObjectNode member(Bond.Member member) {
    return Json.object(
        "netdev",
        member.netdev(),
        "state",
        member.state(),
        "bitsPerSecond",
        member.bitsPerSecond());
  }

  private static Bond.Member readMember(Field json) {
    return Bond.Member.of(
        json.get("netdev").text(),
        json.get("state").constantOr(Bond.MemberState.UNKNOWN),
        json.get("bitsPerSecond").optionalUnsigned());
  }
}
