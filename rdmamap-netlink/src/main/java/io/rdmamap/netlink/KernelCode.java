package io.rdmamap.netlink;

import io.rdmamap.device.OpenName;

/** A name that always has a code. */
abstract class KernelCode extends OpenName {
  KernelCode(int code, String name) {
    super(code, name);
  }

  /** Returns the kernel's code. */
  public int code() {
    return optionalCode().orElseThrow();
  }
}
