package io.rdmamap.agent.serve;

import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import java.nio.charset.StandardCharsets;

/**
 * The pages that are being sent. Each stays in memory until its client has taken it, so when there
 * are too many the oldest clients are cut off, and a new one is never turned away. Thread-safe.
 */
final class Outbox {
  private static final int MOST_BYTES = 8 << 20;

  /** So many are kept however large, since honest scrapers may overlap. */
  private static final int LEAST_PAGES = 8;

  /** The threads that send each page, the oldest page first. Arrays are equal only if the same. */
  private final SetMultimap<byte[], Thread> senders =
      MultimapBuilder.linkedHashKeys().hashSetValues().build();

  private String lastText = "";
  private byte[] lastBytes = {};

  /** Returns the bytes that this thread is to send. Scrapers that share a sample share them. */
  synchronized byte[] begin(String text) {
    if (!text.equals(lastText)) {
      lastText = text;
      lastBytes = text.getBytes(StandardCharsets.UTF_8);
    }
    senders.put(lastBytes, Thread.currentThread());
    while (senders.keySet().size() > LEAST_PAGES
        && senders.keySet().stream().mapToLong(page -> page.length).sum() > MOST_BYTES) {
      // An interrupt closes the connection on which its thread writes.
      senders.removeAll(senders.keySet().iterator().next()).forEach(Thread::interrupt);
    }
    return lastBytes;
  }

  synchronized void end(byte[] page) {
    senders.remove(page, Thread.currentThread());
  }
}
