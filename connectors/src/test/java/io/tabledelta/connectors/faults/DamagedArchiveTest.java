package io.tabledelta.connectors.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.Diff;
import io.tabledelta.Merge;
import io.tabledelta.TableDelta;
import io.tabledelta.connectors.format.BinaryFixtures;
import io.tabledelta.connectors.location.Tables;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.spi.Destination;
import io.tabledelta.spi.Table;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A packed file has a checksum: cut or changed at any byte, it gives its true rows or an error. */
@Tag("slow")
class DamagedArchiveTest {
  private static final List<List<String>> ROWS =
      List.of(List.of("id", "name"), List.of("1", "Ann"), List.of("2", "Bo"), List.of("3", "Cy"));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"people.csv.gz", "people.csv.zst", "people.jsonl.gz", "people.xlsx"})
  void givesTheTrueRowsOrAnError(String name) throws IOException {
    Path plain =
        Files.write(
            folder.resolve("plain.csv"), ROWS.stream().map(row -> String.join(",", row)).toList());
    Table truth = Tables.open(plain.toString());
    Path file = folder.resolve(name);
    if (name.endsWith(".xlsx")) {
      writeWorkbook(file);
    } else {
      BinaryFixtures.copy(truth, file, 10);
    }
    Table damaged = Tables.open(file.toString());
    assertThat(TableDelta.diff(truth, damaged).key("id").run().isSame()).isTrue();

    damage(file, 1, TableDelta.diff(truth, damaged).key("id").threads(1), true);
  }

  @Test
  void aGzipFileCutInItsSecondMemberIsRefused() throws IOException {
    Path plain = Files.writeString(folder.resolve("plain.csv"), "name\nAnn\n");
    Path file = folder.resolve("joined.csv.gz");
    BinaryFixtures.copy(Tables.open(plain.toString()), file, 10);
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 5), StandardOpenOption.APPEND);
    assertThatThrownBy(
            () ->
                TableDelta.diff(Tables.open(plain.toString()), Tables.open(file.toString())).run())
        .hasMessageContaining("joined.csv.gz is cut off");
  }

  @Test
  void aDatabaseFileThatLacksItsLastBytesIsRefused() throws IOException {
    Path plain = Files.writeString(folder.resolve("plain.csv"), "name\nAnn\n");
    Path file = folder.resolve("people.db");
    Destination table = Tables.destination(file + "#people");
    Merge load = TableDelta.merge(Tables.open(plain.toString()), table).key("name").create();
    load.run();
    byte[] sound = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(sound, sound.length - 2));

    assertThatThrownBy(TableDelta.diff(table, table)::run).hasMessageContaining("cut off");
    assertThatThrownBy(load::run).hasMessageContaining("cut off");
  }

  /** SQLite has no checksum, so a changed byte may change a row. DuckDB's least file is large. */
  @ParameterizedTest
  @CsvSource({"sqlite, people.db, 1", "duckdb, people.duckdb, 4099"})
  void aDatabaseFileGivesAnAnswerOrAnError(String driver, String name, int step)
      throws IOException, SQLException {
    Path file = folder.resolve(name);
    try (Connection connection = DriverManager.getConnection("jdbc:" + driver + ":" + file);
        Statement statement = connection.createStatement()) {
      if (driver.equals("sqlite")) {
        statement.execute("pragma page_size = 512");
      }
      statement.execute("create table people (id int, name text)");
      statement.execute("insert into people values (1, 'Ann'), (2, 'Bo')");
    }
    Path plain = Files.writeString(folder.resolve("plain.csv"), "id,name\n1,Ann\n2,Bo\n");
    Diff diff =
        TableDelta.diff(Tables.open(plain.toString()), Tables.open(file + "#people"))
            .key("id")
            .threads(1);
    assertThat(diff.run().isSame()).isTrue();

    damage(file, step, diff, driver.equals("duckdb"));
  }

  /** Cuts and changes the file at one byte in each step, under a diff that finds it the same. */
  private void damage(Path file, int step, Diff diff, boolean hasChecksum) throws IOException {
    byte[] sound = Files.readAllBytes(file);
    List<String> faults = new ArrayList<>();
    for (int at = 0; at < sound.length; at += step) {
      byte[] changed = sound.clone();
      changed[at] ^= (byte) (1 << at % 8);
      for (byte[] content : List.of(Arrays.copyOf(sound, at), changed)) {
        Files.write(file, content);
        try {
          if (!diff.run().isSame() && (hasChecksum || content.length < sound.length)) {
            faults.add("byte " + at + " gives other rows");
          }
        } catch (TableDeltaException e) {
          if (!e.getMessage().contains(file.getFileName().toString())) {
            faults.add("byte " + at + ": " + e.getMessage());
          }
        }
      }
    }
    assertThat(faults).isEmpty();
    assertThat(new Site(folder).heldResources()).isEmpty();
  }

  private static void writeWorkbook(Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file);
        Workbook book = new Workbook(out, "test", "1.0")) {
      Worksheet sheet = book.newWorksheet("People");
      for (int row = 0; row < ROWS.size(); row++) {
        sheet.value(row, 0, ROWS.get(row).get(0));
        sheet.value(row, 1, ROWS.get(row).get(1));
      }
    }
  }
}
