package io.rdmamap.fabric.internal;

import java.nio.ByteBuffer;

/** A Get of the administrator's ClassPortInfo, which even one that wants a key answers. */
public final class SignOfLife extends Request<Boolean> {
  public SignOfLife() {
    super(Service.ADMINISTRATOR, GET, 0x01);
  }

  @Override
  void fill(ByteBuffer mad) {}

  @Override
  Boolean decode(ByteBuffer reply) {
    return true;
  }

  @Override
  Boolean answerFor(int status) {
    return true;
  }
}
