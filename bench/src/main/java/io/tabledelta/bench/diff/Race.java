package io.tabledelta.bench.diff;

import io.tabledelta.bench.data.Column;
import io.tabledelta.bench.data.Counts;
import io.tabledelta.bench.data.Pair;
import io.tabledelta.bench.data.Side;
import io.tabledelta.bench.data.Twist;
import io.tabledelta.bench.harness.Contender;
import io.tabledelta.bench.harness.Expected;
import io.tabledelta.bench.harness.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.file.PathUtils;
import org.duckdb.DuckDBDriver;

/** One workload's files, and the two commands that compare them. */
final class Race {
  private final Workload workload;
  private final Settings settings;
  private final Pair pair;
  private final Path oldFile;
  private final Path newFile;
  private final Path outFolder;
  private final Counts counts;

  /** Generates the files that are missing. */
  Race(Workload workload, Settings settings, Path outFolder) throws IOException {
    this.workload = workload;
    this.settings = settings;
    this.outFolder = outFolder;
    pair = workload.pair();
    oldFile = settings.data().file(pair, Side.OLD, workload.oldFormat());
    newFile = settings.data().file(pair, Side.NEW, workload.newFormat());
    counts = workload.mode() == Mode.NO_KEY ? withoutKey(pair.counts()) : pair.counts();
  }

  List<Path> files() {
    return List.of(oldFile, newFile);
  }

  Contender tabledelta() throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("diff", oldFile.toString(), newFile.toString(), "--json"));
    arguments.addAll(
        switch (workload.mode()) {
          case NO_KEY -> List.of();
          case REPEATED_KEY -> List.of("-k", "active", "--duplicates", "pair");
          default -> List.of("-k", String.join(",", pair.shape().key()));
        });
    for (Column column : pair.shape().values()) {
      if (pair.twist().alters(column.content())) {
        arguments.addAll(
            pair.twist() == Twist.RESTAMPED
                ? List.of("--ignore", column.name())
                : List.of("--abs-tol", column.name() + "=" + DuckDbJoin.TOLERANCE));
      }
    }
    arguments.addAll(
        switch (workload.mode()) {
          case COUNTS, NO_KEY, REPEATED_KEY -> List.of();
          case EXACT -> List.of("--exact");
          case OUT -> List.of("--out", outFolder.toString());
          case ONE_THREAD -> List.of("--threads", "1");
        });
    if (workload.spills()) {
      arguments.addAll(Settings.fifthOfMemory(files()));
    }
    // Which of a repeated key's other rows are paired depends on their values.
    Expected expected =
        workload.mode() == Mode.REPEATED_KEY
            ? new Expected(Map.of("/unchanged", counts.unchanged()))
            : Expected.of(counts);
    return new Contender(settings.tabledelta(arguments), this::prepare, expected);
  }

  /** Nothing where DuckDB cannot read one of the files, or has no such diff. */
  Optional<Contender> duckDb() {
    Optional<String> oldScan = workload.oldFormat().duckDbScan(pair, Side.OLD, oldFile);
    Optional<String> newScan = workload.newFormat().duckDbScan(pair, Side.NEW, newFile);
    if (oldScan.isEmpty() || newScan.isEmpty() || workload.mode() == Mode.REPEATED_KEY) {
      return Optional.empty();
    }
    DuckDbJoin join = new DuckDbJoin(pair, oldScan.get(), newScan.get());
    List<String> statements = new ArrayList<>(List.of("set preserve_insertion_order = false"));
    statements.addAll(
        switch (workload.mode()) {
          case COUNTS, EXACT -> List.of(join.counts());
          case NO_KEY, REPEATED_KEY -> List.of(join.multisetCounts());
          case OUT -> join.streams(outFolder, workload.newFormat());
          case ONE_THREAD -> List.of("set threads = 1", join.counts());
        });
    Expected expected = Expected.of(counts);
    return Optional.of(
        new Contender(
            Settings.java(DuckDbPeer.class, DuckDBDriver.class, statements),
            this::prepare,
            workload.mode() == Mode.OUT ? expected.without("/unchanged") : expected));
  }

  /** Empties the output folder, and reads the inputs so that both find them in the page cache. */
  private void prepare() throws IOException {
    PathUtils.cleanDirectory(outFolder);
    ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
    for (Path file : files()) {
      try (FileChannel channel = FileChannel.open(file)) {
        while (channel.read(buffer) >= 0) {
          buffer.clear();
        }
      }
    }
  }

  private static Counts withoutKey(Counts keyed) {
    long changed = keyed.changed();
    return new Counts(
        keyed.added() + changed, 0, keyed.deleted() + changed, keyed.unchanged(), Map.of());
  }
}
