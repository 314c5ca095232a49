package io.tabledelta.column;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** A table's columns, in order. A column is known by its position here. */
public record Schema(List<Field> fields) {
  /** The most columns that a table may have. */
  public static final int MAX_COLUMNS = 32_768;

  public Schema {
    fields = List.copyOf(fields);
  }

  public static Schema of(Field... fields) {
    return new Schema(List.of(fields));
  }

  /** The positions in any of the lists, once each and in order. A negative one means "none". */
  public static int[] union(int[]... lists) {
    BitSet union = new BitSet();
    for (int[] columns : lists) {
      for (int column : columns) {
        if (column >= 0) {
          union.set(column);
        }
      }
    }
    return union.stream().toArray();
  }

  public int size() {
    return fields.size();
  }

  public Field field(int column) {
    return fields.get(column);
  }

  public List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  /** The position of the column with exactly this name, or -1. */
  public int indexOf(String name) {
    return names().indexOf(name);
  }

  public int[] allColumns() {
    return IntStream.range(0, size()).toArray();
  }

  /** The columns that are not {@link Field.Trait#HIDDEN}. */
  public int[] visibleColumns() {
    return IntStream.range(0, size()).filter(c -> !field(c).is(Field.Trait.HIDDEN)).toArray();
  }

  public int[] columnsWith(Field.Trait trait) {
    return IntStream.range(0, size()).filter(c -> field(c).is(trait)).toArray();
  }

  public Schema select(int... columns) {
    return new Schema(IntStream.of(columns).mapToObj(fields::get).toList());
  }
}
