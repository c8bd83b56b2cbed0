package io.rdmamap.testkit.internal.fs;

import io.rdmamap.internal.memory.MemoryAttributes;
import io.rdmamap.internal.memory.MemoryChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;

/** A file that a reader has open. Once it is removed every read fails, as in sysfs. */
final class AttributeChannel extends MemoryChannel {
  private final Tree tree;
  private final FileChannel file;
  private final Object key;
  private final Access read;
  private boolean gone;

  AttributeChannel(Tree tree, FileChannel file, String path, MemoryAttributes attributes) {
    super(attributes.size());
    this.tree = tree;
    this.file = file;
    this.key = attributes.fileKey();
    this.read = new Access(Access.Kind.READ, path);
  }

  /** Hears that the file with this key has been deleted. */
  void deleted(Object deletedKey) {
    if (key.equals(deletedKey)) {
      gone = true;
      forget();
    }
  }

  @Override
  protected byte[] fetch() throws IOException {
    try {
      synchronized (tree) {
        return freshValue();
      }
    } catch (ClosedChannelException e) {
      close(); // An interrupt closed the file beneath, as it closes a real channel.
      throw e;
    }
  }

  private byte[] freshValue() throws IOException {
    tree.record(read);
    tree.awaitRelease(key, read.path());
    byte[] text = new byte[(int) file.size()];
    file.read(ByteBuffer.wrap(text), 0);
    Failure fault = gone ? Failure.ENODEV : tree.fault(key);
    // Permissions are checked at open only.
    String error =
        fault != null && fault.stage() == Failure.Stage.READ
            ? fault.message()
            : Failure.messageIn(text);
    if (error != null) {
      throw new IOException(error);
    }
    return text;
  }

  @Override
  protected void implCloseChannel() throws IOException {
    tree.closed(this);
    file.close();
  }
}
