package io.rdmamap.it.fabric;

import static io.rdmamap.it.fuzz.Target.require;
import static io.rdmamap.it.fuzz.Target.requireEqual;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.Fabric;
import io.rdmamap.fabric.FabricGraph;
import io.rdmamap.fabric.FabricLink;
import io.rdmamap.fabric.Sweep;
import io.rdmamap.fabric.internal.MadTransport.Datagram;
import io.rdmamap.it.fuzz.Target;
import io.rdmamap.support.fabric.SmallFabric;
import io.rdmamap.support.fabric.Tap;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.fabric.FakeFabric;
import io.rdmamap.testkit.fabric.FakeNode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A sound fabric whose replies are damaged. An input is a call, a description of 16 bytes, and then
 * edits of five bytes: which reply, where in it, how, and the new byte.
 */
public final class DatagramTarget implements Target {
  private static final int CALLS = 4;
  private static final int EDITS = 17;
  private static final Pattern SLURM_LINE =
      Pattern.compile("#[\\w .,:=/]*|SwitchName=[\\w.-]+ (Nodes|Switches)=[\\w.,-]+");
  private static final Pattern DOT_TEXT =
      Pattern.compile("\"(?:[^\"\\\\\\p{Cc}]|\\\\[\"\\\\n])*\"");
  private static final Pattern DOT_LINE =
      Pattern.compile("graph fabric \\{|}|  T( -- T)? \\[[\\w=, ]+];");

  private final FakeHost fake =
      FakeHost.builder().device(DeviceProfile.MLX5, "mlx5_0", spec -> spec.gidSlots(1)).build();
  private final FakeNode leaf;
  private final FakeNode peer;

  public DatagramTarget() {
    FakeFabric net = FakeFabric.create();
    FakeNode spine = net.addSwitch("spine", 2).counters(FakeNode.Counters.EXTENDED_ERRORS);
    FakeNode other = net.addSwitch("other", 3).counters(FakeNode.Counters.BASIC);
    leaf = net.addSwitch("leaf", 3);
    peer = net.addAdapter("peer mlx5_0", 2);
    net.join(fake, "mlx5_0").port(1).connect(leaf.port(1));
    peer.port(1).connect(leaf.port(2)).setCounter("link_downed", 255);
    peer.port(2).connect(other.port(2));
    leaf.port(3).connect(spine.port(1)).setCounter("symbol_error", 1);
    other.port(3).connect(spine.port(2));
  }

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (int call = 0; call < CALLS; call++) {
      seeds.add(
          ByteBuffer.allocate(EDITS + 5)
              .put((byte) call)
              .put("node9 mlx5_0".getBytes(UTF_8))
              .put(EDITS, new byte[] {1, 0, 63, 0, 9})
              .array());
    }
    return seeds;
  }

  @Override
  public void check(byte[] input) {
    if (input.length < EDITS) {
      return;
    }
    String description = new String(input, 1, EDITS - 1, UTF_8);
    leaf.describe(description);
    peer.describe(description);
    Tap tap = new Tap();
    int[] replies = {0};
    tap.meddle = datagram -> List.of(damaged(datagram, replies[0]++, input));
    try (Fabric fabric = Fabric.open(SmallFabric.through(fake.host(), tap::on))) {
      switch (Math.floorMod(input[0], CALLS)) {
        case 0 -> check(fabric.graph());
        case 1 -> fabric.counters();
        case 2 -> fabric.counters(FabricLink.endsOf(fabric.localLinks().value().values()));
        default -> {
          Sweep sweep = fabric.sweep(fabric.sweep(fabric.sweep()));
          require(
              sweep.counters().ports().size() >= sweep.errors().size(), "ports are read", sweep);
          check(sweep.graph());
        }
      }
    } catch (RdmaException refused) {
      require(refused.getMessage().length() > 20, "a refusal has a reason", refused);
    }
  }

  private static Datagram damaged(Datagram datagram, int number, byte[] input) {
    Datagram result = datagram;
    for (int at = EDITS; at + 5 <= input.length; at += 5) {
      int size = result.mad().limit();
      if (input[at] == number && size > 0) {
        int place = ByteBuffer.wrap(input).getChar(at + 1) % size;
        boolean cut = (input[at + 3] & 7) == 7;
        byte value = input[at + 4];
        result = Tap.changed(result, mad -> cut ? mad.limit(place) : mad.put(place, value));
      }
    }
    return result;
  }

  private static void check(FabricGraph graph) {
    for (FabricLink link : graph.links()) {
      requireEqual(graph.linkAt(link.a().id()).orElseThrow(), link, "the link in its port");
      requireEqual(graph.linkAt(link.b().id()).orElseThrow().b(), link.a(), "the way back");
    }
    graph.oddRails();
    graph.inventory();
    graph.hosts().forEach(graph::tiersAbove);
    for (String line : graph.toDot().lines().toList()) {
      require(
          DOT_LINE.matcher(DOT_TEXT.matcher(line).replaceAll("T")).matches(), "it is DOT", line);
    }
    for (String line : graph.toSlurmTopology().lines().toList()) {
      require(SLURM_LINE.matcher(line).matches(), "it is Slurm's", line);
    }
  }
}
