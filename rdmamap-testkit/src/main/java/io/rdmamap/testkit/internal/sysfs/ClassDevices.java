package io.rdmamap.testkit.internal.sysfs;

import io.rdmamap.testkit.internal.fs.Node;
import org.jspecify.annotations.Nullable;

/** The driver model's way of filing a device: beneath its parent, with a link from its class. */
public final class ClassDevices {
  private ClassDevices() {}

  /** Creates a device's directory. One with no parent goes under {@code devices/virtual}. */
  public static Node add(Node sys, String className, @Nullable Node parent, String name) {
    Node dir = (parent == null ? sys.at("devices/virtual") : parent).dir(className + "/" + name);
    dir.link("subsystem", sys.dir("class/" + className).link(name, dir));
    return parent == null ? dir : dir.link("device", parent);
  }
}
