package io.rdmamap.cli.internal.output;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Joiner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.StringJoiner;

/** Columns that are only as wide as their content. An absent value is shown as a dash. */
public final class Table {
  /** A cell with a style. */
  public record Cell(String text, Output.Style style) {}

  private final List<List<Cell>> rows = new ArrayList<>();
  private final BitSet rightAligned = new BitSet();
  private final int columns;

  /** Starts a table. A heading that begins with {@code >} marks a column of numbers. */
  public Table(String... headings) {
    columns = headings.length;
    List<Cell> row = new ArrayList<>();
    for (String heading : headings) {
      rightAligned.set(row.size(), heading.startsWith(">"));
      row.add(
          new Cell(heading.startsWith(">") ? heading.substring(1) : heading, Output.Style.HEADING));
    }
    rows.add(row);
  }

  /** Adds a row of cells, optionals, collections or anything else with a {@code toString}. */
  public void row(Object... values) {
    checkArgument(values.length == columns, "expected %s cells", columns);
    rows.add(
        Arrays.stream(values)
            .map(
                value ->
                    value instanceof Cell cell ? cell : new Cell(text(value), Output.Style.PLAIN))
            .map(cell -> new Cell(Output.escape(cell.text), cell.style))
            .toList());
  }

  public boolean isEmpty() {
    return rows.size() == 1;
  }

  public static String text(Object value) {
    if (value instanceof Optional<?> optional) {
      return optional.map(Table::text).orElse("-");
    } else if (value instanceof OptionalInt number) {
      return number.isPresent() ? Integer.toString(number.getAsInt()) : "-";
    } else if (value instanceof OptionalLong number) {
      return number.isPresent() ? Long.toUnsignedString(number.getAsLong()) : "-";
    } else if (value instanceof Collection<?> values) {
      return values.isEmpty() ? "-" : Joiner.on(",").join(values);
    }
    return value.toString();
  }

  /** Prints the table unless it has only its headings. */
  public void printIfAny(Output output) {
    if (!isEmpty()) {
      print(output);
    }
  }

  public void print(Output output) {
    print(output, true);
  }

  public void print(Output output, boolean withHeadings) {
    int[] widths = new int[columns];
    for (List<Cell> row : rows) {
      Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).text.length()));
    }
    for (List<Cell> row : rows.subList(withHeadings ? 0 : 1, rows.size())) {
      StringJoiner line = new StringJoiner("  ");
      for (int i = 0; i < columns; i++) {
        Cell cell = row.get(i);
        String padding = " ".repeat(widths[i] - cell.text.length());
        String text = cell.text.isEmpty() ? "" : output.styled(cell.text, cell.style);
        line.add(rightAligned.get(i) ? padding + text : text + padding);
      }
      output.out().print(line.toString().stripTrailing() + "\n");
    }
  }
}
