package io.rdmamap.queue;

import com.google.common.collect.ImmutableList;
import java.util.regex.Pattern;

/**
 * How one driver logs an overrun. A new driver is a new row.
 *
 * @param hint text that every such line has, which spares most lines the pattern
 * @param pattern the message, whose group, if any, is the driver's CQ number
 * @param namesDevice whether the word before the message is the RDMA device's name
 */
record OverrunWording(String driver, String hint, Pattern pattern, int radix, boolean namesDevice) {
  private static final String HEX = "(\\p{XDigit}{1,8})\\b";
  private static final String DECIMAL = "(\\d{1,10})\\b";

  /** The first row that matches wins. */
  static final ImmutableList<OverrunWording> ALL =
      ImmutableList.of(
          row("mthca", "mthca", "CQ overrun on CQN " + HEX, 16, false),
          row("mlx4", "overrun", "CQ overrun on CQN " + HEX, 16, false),
          // Syndrome 1 is MLX5_CQ_ERROR_SYNDROME_CQ_OVERRUN; 2 is an access violation.
          row("mlx5", "syndrom", "CQ error on CQN 0x" + HEX + ", syndrome? 0x0*1\\b", 16, false),
          row("rxe", "rxe_cq_post", "cq#" + DECIMAL + " rxe_cq_post: queue full", 10, true),
          row("hns", "overflow", "CQ 0x" + HEX + " overflow", 16, true),
          row("rdmavt", "full!", "CQ is full!", 10, true),
          row("cxgb4", "cqid", "cq overflow cqid " + DECIMAL, 10, false),
          row("qedr", "QED_", "QP error received: QED_IWARP_EVENT_CQ_OVERFLOW", 10, false));

  private static OverrunWording row(
      String driver, String hint, String pattern, int radix, boolean namesDevice) {
    return new OverrunWording(driver, hint, Pattern.compile(pattern), radix, namesDevice);
  }
}
