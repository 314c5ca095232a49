package io.tabledelta.connectors.query;

import static java.util.Objects.requireNonNullElseGet;

import io.tabledelta.bind.TypedColumns;
import io.tabledelta.column.Batch;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.error.CancelledException;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file's rows for DuckDB, in order and in large pieces, of which a few at a time are made in
 * parallel. Each is valid until the next is asked for.
 */
final class TypedRows implements Iterator<Rows>, AutoCloseable {
  /** A last column that names each row: its split in the high half, its place there in the low. */
  static final Field ROW_ID = new Field("tabledelta_row", ColumnType.BIGINT);

  private static final int PIECE_ROWS = 1 << 15;

  /** Rows, and the batches that their cells view. It is filled again once it is cleared. */
  private final class Piece {
    final Rows rows = Rows.empty(schema, run.allocator());
    final TypedColumns.Reader reader = columns.new Reader(rows.columns());
    final List<Batch> batches = new ArrayList<>();

    void clear() {
      rows.clear();
      batches.forEach(Batch::close);
      batches.clear();
    }

    void close() {
      clear();
      reader.close();
      rows.close();
    }
  }

  private final TypedColumns columns;
  private final List<Split> splits;
  private final boolean hasIds;
  private final Run run;
  private final Schema schema;
  private final int splitsPerPiece;

  /** DuckDB asks for rows on threads of its own, which have no class loader. */
  private final Thread owner = Thread.currentThread();

  private final Deque<Piece> ready = new ArrayDeque<>();
  private final Queue<Piece> idle = new ConcurrentLinkedQueue<>();
  private @Nullable Piece lent;
  private int nextSplit;

  TypedRows(TypedColumns columns, List<Split> splits, long estimatedRows, boolean hasIds, Run run) {
    this.columns = columns;
    this.splits = splits;
    this.hasIds = hasIds;
    this.run = run;
    this.schema =
        hasIds
            ? new Schema(
                Stream.concat(columns.schema().fields().stream(), Stream.of(ROW_ID)).toList())
            : columns.schema();
    this.splitsPerPiece =
        estimatedRows <= 0
            ? 1
            : Math.clamp((long) PIECE_ROWS * splits.size() / estimatedRows, 1, 64);
  }

  Schema schema() {
    return schema;
  }

  @Override
  public boolean hasNext() {
    if (owner.isInterrupted()) {
      throw new CancelledException();
    }
    if (ready.isEmpty() && nextSplit < splits.size()) {
      Thread.currentThread().setContextClassLoader(owner.getContextClassLoader());
      int first = nextSplit;
      int left = Math.ceilDiv(splits.size() - first, splitsPerPiece);
      Piece[] pieces = new Piece[Math.min(left, 4 * run.workers().threads())];
      run.workers().forEach(pieces.length, () -> i -> pieces[i] = read(first + i * splitsPerPiece));
      nextSplit += pieces.length * splitsPerPiece;
      ready.addAll(List.of(pieces));
    }
    return !ready.isEmpty();
  }

  private Piece read(int first) {
    Piece piece = requireNonNullElseGet(idle.poll(), Piece::new);
    for (int split = first; split < Math.min(first + splitsPerPiece, splits.size()); split++) {
      int before = piece.rows.size();
      splits
          .get(split)
          .scan(
              batch -> {
                piece.batches.add(batch);
                piece.reader.read(batch);
              });
      for (int row = 0; hasIds && row < piece.rows.size() - before; row++) {
        piece.rows.column(schema.size() - 1).addWord((long) split << Integer.SIZE | row);
      }
    }
    return piece;
  }

  @Override
  public Rows next() {
    if (lent != null) {
      lent.clear();
      idle.add(lent);
    }
    lent = ready.remove();
    return lent.rows;
  }

  @Override
  public void close() {
    Stream.concat(Stream.ofNullable(lent), ready.stream()).forEach(Piece::close);
    idle.forEach(Piece::close);
  }
}
