package io.rdmamap.device;

import com.google.common.collect.ImmutableList;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A network interface, as the root's sysfs shows it.
 *
 * @param name the name, such as {@code eth0}
 * @param index the interface index
 * @param hardwareAddress the link-layer address in lower case with colons: 6 bytes on Ethernet, 20
 *     on IPoIB
 * @param driver the driver of the hardware behind it, such as {@code mlx5_core}. Virtual ones have
 *     none.
 * @param lowers the interfaces directly beneath it: a VLAN's or an IPoIB child's parent, a bond's
 *     members
 */
public record Netdev(
    String name,
    OptionalInt index,
    Optional<String> hardwareAddress,
    Optional<String> driver,
    ImmutableList<String> lowers) {}
