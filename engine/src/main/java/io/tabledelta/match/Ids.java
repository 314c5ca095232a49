package io.tabledelta.match;

import io.tabledelta.memory.LongList;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;

/** Some rows of one side: a view of a list that is kept elsewhere, and may be very long. */
record Ids(int size, IntUnaryOperator source) {
  static Ids of(LongList list) {
    return new Ids(list.size(), index -> (int) list.get(index));
  }

  int get(int index) {
    return source.applyAsInt(index);
  }

  Ids slice(int from, int to) {
    return new Ids(to - from, index -> get(from + index));
  }

  void forEach(IntConsumer action) {
    for (int index = 0; index < size; index++) {
      action.accept(get(index));
    }
  }
}
