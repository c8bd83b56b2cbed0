package io.rdmamap.internal.name;

import java.util.Comparator;

/**
 * Orders names as people do, with runs of digits by value: {@code mlx5_2} before {@code mlx5_10}.
 */
public enum NaturalOrder implements Comparator<String> {
  /** The comparator. It is consistent with {@link String#equals}. */
  INSTANCE;

  @Override
  public int compare(String a, String b) {
    int i = 0;
    int j = 0;
    while (i < a.length() && j < b.length()) {
      int order;
      if (isDigit(a, i) && isDigit(b, j)) {
        i = skipZeros(a, i);
        j = skipZeros(b, j);
        order = 0;
        for (; isDigit(a, i) && isDigit(b, j); i++, j++) {
          order = order != 0 ? order : a.charAt(i) - b.charAt(j);
        }
        if (isDigit(a, i) != isDigit(b, j)) {
          return isDigit(a, i) ? 1 : -1;
        }
      } else {
        order = a.charAt(i++) - b.charAt(j++);
      }
      if (order != 0) {
        return order;
      }
    }
    int rest = (a.length() - i) - (b.length() - j);
    return rest != 0 ? rest : a.compareTo(b);
  }

  private static int skipZeros(String text, int from) {
    int at = from;
    while (text.charAt(at) == '0' && isDigit(text, at + 1)) {
      at++;
    }
    return at;
  }

  private static boolean isDigit(String text, int at) {
    return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
  }
}
