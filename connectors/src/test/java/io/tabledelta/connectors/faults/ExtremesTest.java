package io.tabledelta.connectors.faults;

import static io.tabledelta.result.ChangeKind.CHANGED_TYPE1;
import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.TableDelta;
import io.tabledelta.connectors.faults.Scenario.World;
import io.tabledelta.connectors.location.Format;
import io.tabledelta.connectors.location.Tables;
import io.tabledelta.connectors.output.OutputFolder;
import io.tabledelta.memory.Allocator;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Table;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables of odd shapes, and a JVM that runs many comparisons at once. */
@Tag("slow")
class ExtremesTest {
  @TempDir Path folder;

  @Test
  void aFieldOf100Megabytes() throws IOException {
    String text = "A line, with commas\n".repeat(5_000_000);
    String row = "id,note\n1,\"" + text;
    assertFindsOneChange(
        table("old.csv", row + "x\"\n2,b\n"),
        table("new.csv", row + "y\"\n2,b\n"),
        Format.PARQUET,
        "note");
  }

  /** The padding is a hole in the file, and takes no room on the disk. */
  @Test
  void aFileOver4Gigabytes() throws IOException {
    int rows = 4200;
    Path large = folder.resolve("large.csv");
    StringBuilder small = new StringBuilder("id,name\n");
    try (RandomAccessFile file = new RandomAccessFile(large.toFile(), "rw")) {
      file.writeBytes("id,padding,name\n");
      for (int id = 1; id <= rows; id++) {
        file.writeBytes(id + ",x");
        file.seek(file.getFilePointer() + (id < 100 ? 0 : 1 << 20));
        file.writeBytes(",name " + id + "\n");
        small.append(id).append(id == rows ? ",other\n" : ",name " + id + "\n");
      }
    }
    assertThat(Files.size(large)).isGreaterThan(1L << 32);
    Path out = folder.resolve("out");

    Summary summary =
        TableDelta.diff(table("small.csv", small.toString()), Tables.open(large.toString()))
            .key("id")
            .ignore("padding")
            .run(OutputFolder.of(out, Format.CSV));

    assertThat(summary.count(ChangeKind.UNCHANGED)).isEqualTo(rows - 1);
    assertThat(out.resolve("cells.csv")).hasContent("id,column,old,new\n4200,name,other,name 4200");
  }

  @ParameterizedTest
  @EnumSource(names = {"CSV", "PARQUET", "ARROW", "JSON_LINES"})
  void fiveThousandColumns(Format format) throws IOException {
    String header = "id" + cells(column -> "c" + column);
    String same = "1" + cells(column -> column + ".5");
    assertFindsOneChange(
        table("old.csv", header + same + "2" + cells(column -> "v" + column)),
        table(
            "new.csv",
            header + same + "2" + cells(column -> column == 4999 ? "other" : "v" + column)),
        format,
        "c4999");
  }

  private static String cells(IntFunction<String> cell) {
    return IntStream.range(1, 5000).mapToObj(cell).collect(Collectors.joining(",", ",", "\n"));
  }

  /** The one changed row is found, and is written so that it reads back as it was. */
  private void assertFindsOneChange(Table older, Table newer, Format format, String column) {
    Path out = folder.resolve("out");
    Summary summary = TableDelta.diff(older, newer).key("id").run(OutputFolder.of(out, format));
    assertThat(summary.differingRows()).isEqualTo(summary.count(CHANGED_TYPE1)).isEqualTo(1);
    assertThat(
            summary.columns().stream().filter(one -> one.changed() > 0).map(Summary.Column::name))
        .containsExactly(column);

    Table written = Tables.open(out.resolve("changed-type1." + format.ending()).toString());
    Summary again = TableDelta.diff(written, newer).key("id").run();
    assertThat(List.of(again.count(ChangeKind.UNCHANGED), again.count(CHANGED_TYPE1)))
        .containsExactly(1L, 0L);
  }

  private Table table(String name, String text) throws IOException {
    return Tables.open(Files.writeString(folder.resolve(name), text).toString());
  }

  @Test
  void manyRunsAtOnce() throws Exception {
    Path original = Files.createDirectory(folder.resolve("original"));
    Scenario.prepare(original);
    long memory = Allocator.usedByAllRuns();
    List<Callable<Void>> runs = new ArrayList<>();
    for (Scenario scenario : Scenario.values()) {
      Site alone = copy(original, scenario.name());
      List<Long> answer = scenario.run(World.sound(alone.folder()));
      for (int i = 0; i < 8; i++) {
        Site site = copy(original, scenario.name() + i);
        runs.add(
            () -> {
              assertThat(scenario.run(World.sound(site.folder()))).isEqualTo(answer);
              return null;
            });
      }
    }
    try (ExecutorService threads = Executors.newFixedThreadPool(32)) {
      for (Future<Void> run : threads.invokeAll(runs)) {
        run.get();
      }
    }
    assertThat(Allocator.usedByAllRuns()).isEqualTo(memory);
    assertThat(new Site(folder).heldResources()).isEmpty();
  }

  private Site copy(Path original, String name) throws IOException {
    PathUtils.copyDirectory(original, folder.resolve(name));
    return new Site(folder.resolve(name));
  }
}
