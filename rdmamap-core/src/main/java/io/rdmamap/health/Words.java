package io.rdmamap.health;

import io.rdmamap.device.RdmaPort;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;

/** How findings spell quantities. */
final class Words {
  private Words() {}

  static String rate(long bitsPerSecond) {
    return plain(BigDecimal.valueOf(bitsPerSecond, 9)) + " Gb/s";
  }

  static String time(Duration time) {
    long seconds = time.toSeconds();
    if (seconds > 0 && time.toMillisPart() == 0 && seconds % 60 == 0) {
      return seconds % 3600 == 0 ? seconds / 3600 + " h" : seconds / 60 + " min";
    }
    BigDecimal exact = BigDecimal.valueOf(time.toMillis(), 3);
    return plain(seconds == 0 ? exact : exact.setScale(1, RoundingMode.HALF_UP)) + " s";
  }

  static String state(RdmaPort port) {
    return port.state() + " (" + port.physicalState() + ")";
  }

  static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  private static String plain(BigDecimal number) {
    return number.stripTrailingZeros().toPlainString();
  }
}
