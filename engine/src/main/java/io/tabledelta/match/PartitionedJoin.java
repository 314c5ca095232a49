package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.index.NumberKeys;
import io.tabledelta.memory.LongList;
import io.tabledelta.memory.Region;
import io.tabledelta.scan.Input;
import io.tabledelta.scan.Scans;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.TableReader;
import io.tabledelta.spill.Partitions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Matches tables whose index would not fit in memory. Each row's hashes and id are spilled to a
 * partition, chosen by its key; each pair of partitions goes through a {@link HashJoin}; and what
 * that finds is noted by id. The rows stay where they are, and so keep their order.
 */
final class PartitionedJoin {
  private static final Schema ENTRIES =
      new Schema(
          Stream.of("key", "low", "high", "id")
              .map(name -> new Field(name, ColumnType.BIGINT))
              .toList());
  private static final int[] HASHES = {0, 1, 2};
  private static final int ID = 3;

  private final Comparison.Order order;
  private final Hashers hashers;
  private final Run run;

  PartitionedJoin(Comparison.Order order, Hashers hashers, Run run) {
    this.order = order;
    this.hashers = hashers;
    this.run = run;
  }

  Matched match(List<Batch> oldBatches, List<Split> newSplits) {
    Side older = side(order.older(), true, oldBatches);
    Side newer = side(order.newer(), false, Scans.fetch(newSplits, run));
    boolean sifts = !order.settings().exact;
    int count = Partitions.countFor(older.rows * HashJoin.ROW_BYTES, older.parts.length, run);
    List<Crowds.Bucket> crowds = new ArrayList<>();
    try (Partitions oldEntries = new Partitions(ENTRIES, count, run);
        Partitions newEntries = new Partitions(ENTRIES, count, run)) {
      run.progress().phase("Spilling", older.rows + newer.rows);
      spill(older, true, oldEntries);
      spill(newer, false, newEntries);
      run.progress().phase("Matching", newer.rows);
      for (int partition = 0; partition < count; partition++) {
        try (HashJoin join = new HashJoin(sifts, run)) {
          Input oldLocal = table(older, oldEntries.read(partition));
          Input newLocal = table(newer, newEntries.read(partition));
          List<Part> oldParts =
              Scans.collect(oldLocal.reader().splits(HASHES), run, () -> join.oldScanner(reader()));
          Matched local =
              join.match(
                  new Side(oldLocal, oldParts),
                  newLocal,
                  newLocal.reader().splits(HASHES),
                  this::reader);
          note(local, older, newer);
          local.crowds().forEach(bucket -> crowds.add(inTables(bucket, local)));
          run.progress().advance(local.newer().rows);
        }
        oldEntries.discard(partition);
        newEntries.discard(partition);
      }
    }
    return new Matched(older, newer, crowds, sifts);
  }

  private Side side(Input input, boolean isOld, List<Batch> batches) {
    Region region = new Region(run.allocator());
    return new Side(input, batches.stream().map(batch -> new Part(batch, isOld, region)).toList());
  }

  private void spill(Side side, boolean isOld, Partitions into) {
    side.forEachPart(
        run,
        () -> {
          Function<Batch, Hashes> hasher =
              order.settings().exact ? hashers.forMatching(isOld) : hashers.whole(isOld);
          Rows entries = Rows.empty(ENTRIES, run.allocator());
          int[] partitions = new int[Batch.MAX_ROWS];
          return position -> {
            Part part = side.parts[position];
            Hashes hashes = hasher.apply(part.batch);
            part.batch.release();
            entries.clear();
            for (int row = 0; row < part.size; row++) {
              entries.column(0).addWord(hashes.keys()[row]);
              entries.column(1).addWord(hashes.low()[row]);
              entries.column(2).addWord(hashes.high()[row]);
              entries.column(ID).addWord(Side.id(position, row));
              partitions[row] = NumberKeys.partition(hashes.keys()[row], into.count());
            }
            into.add(entries.columns(), partitions);
            run.progress().advance(part.size);
          };
        });
  }

  private Input table(Side side, List<Batch> entries) {
    return new Input(side.input.name(), new Entries(entries), run);
  }

  private record Entries(List<Batch> batches) implements TableReader {
    @Override
    public Schema schema() {
      return ENTRIES;
    }

    @Override
    public List<Split> splits(int[] columns) {
      return Scans.replay(batches);
    }
  }

  /** Reads the hashes back, for one thread. */
  private Function<Batch, Hashes> reader() {
    Rows rows = Rows.empty(ENTRIES.select(HASHES), run.allocator());
    return batch -> {
      rows.clear();
      batch.read(HASHES, rows.columns());
      return new Hashes(rows.column(0).words(), rows.column(1).words(), rows.column(2).words());
    };
  }

  private void note(Matched local, Side older, Side newer) {
    local
        .newer()
        .forEachPart(
            run,
            () -> {
              Selection own = new Selection(local.newer(), run.allocator());
              Selection partners = new Selection(local.older(), run.allocator());
              return position -> {
                Part part = local.newer().parts[position];
                own.clear();
                partners.clear();
                for (int row = 0; row < part.size; row++) {
                  own.add(Side.id(position, row));
                  partners.add(part.partner(row));
                }
                note(part, own.read(ID)[0], partners.read(ID)[0], older, newer);
              };
            });
  }

  private static void note(Part part, Cells newIds, Cells oldIds, Side older, Side newer) {
    for (int row = 0; row < part.size; row++) {
      int partner = oldIds.isNull(row) ? Side.NONE : (int) oldIds.word(row);
      newer.setPartner((int) newIds.word(row), partner, part.link(row));
      if (partner != Side.NONE) {
        older.setLink(partner, Link.PAIRED);
      }
    }
  }

  private Crowds.Bucket inTables(Crowds.Bucket bucket, Matched local) {
    return new Crowds.Bucket(
        inTable(bucket.older(), local.older()), inTable(bucket.newer(), local.newer()));
  }

  /** Exchanges ids within a partition for those within the table. */
  private LongList inTable(LongList members, Side local) {
    LongList ids = new LongList(run.allocator());
    try (members;
        Selection selection = new Selection(local, run.allocator())) {
      selection.forEachLoad(
          Ids.of(members),
          () -> {
            Cells cells = selection.read(ID)[0];
            for (int row = 0; row < cells.size(); row++) {
              ids.add(cells.word(row));
            }
          });
    }
    return ids;
  }
}
