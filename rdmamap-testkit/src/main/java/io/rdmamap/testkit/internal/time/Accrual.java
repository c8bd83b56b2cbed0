package io.rdmamap.testkit.internal.time;

import java.math.BigInteger;
import java.time.Duration;

/** A steady rate, paid out in whole units. Fractions carry over, so short steps lose nothing. */
public final class Accrual {
  private static final BigInteger SECOND = BigInteger.valueOf(1_000_000_000);

  private final BigInteger perSecond;
  private BigInteger carried = BigInteger.ZERO;

  public Accrual(long perSecond) {
    this.perSecond = BigInteger.valueOf(perSecond);
  }

  public Accrual times(double share) {
    return new Accrual(Math.round(perSecond.doubleValue() * share));
  }

  public long over(Duration step) {
    BigInteger[] split =
        perSecond
            .multiply(BigInteger.valueOf(step.toNanos()))
            .add(carried)
            .divideAndRemainder(SECOND);
    carried = split[1];
    return split[0].longValueExact();
  }
}
