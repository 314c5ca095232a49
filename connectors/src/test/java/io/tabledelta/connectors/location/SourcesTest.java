package io.tabledelta.connectors.location;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Nested;

/** Every source, held to the one contract. */
class SourcesTest {
  abstract static class OneFile extends SourceContract {
    private final String ending;

    OneFile(String ending) {
      this.ending = ending;
    }

    @Override
    String save(String name, List<Person> rows) {
      return write(folder.resolve(name + ending), rows);
    }
  }

  @Nested
  class Csv extends OneFile {
    Csv() {
      super(".csv");
    }
  }

  @Nested
  class GzippedTsv extends OneFile {
    GzippedTsv() {
      super(".tsv.gz");
    }
  }

  @Nested
  class JsonLines extends OneFile {
    JsonLines() {
      super(".jsonl");
    }
  }

  @Nested
  class JsonLinesInZstd extends OneFile {
    JsonLinesInZstd() {
      super(".jsonl.zst");
    }
  }

  @Nested
  class Parquet extends OneFile {
    Parquet() {
      super(".parquet");
    }
  }

  @Nested
  class Arrow extends OneFile {
    Arrow() {
      super(".arrow");
    }
  }

  @Nested
  class ParquetFolder extends SourceContract {
    @Override
    String save(String name, List<Person> rows) throws IOException {
      Path parts = Files.createDirectory(folder.resolve(name));
      write(parts.resolve("part-0.parquet"), rows.subList(0, 100));
      write(parts.resolve("part-1.parquet"), List.of());
      write(parts.resolve("part-2.parquet"), rows.subList(100, rows.size()));
      return parts.toString();
    }
  }

  @Nested
  class Excel extends SourceContract {
    @Override
    String save(String name, List<Person> rows) throws IOException {
      Path file = folder.resolve(name + ".xlsx");
      try (OutputStream out = Files.newOutputStream(file);
          Workbook book = new Workbook(out, "test", null)) {
        Worksheet sheet = book.newWorksheet("People");
        for (int column = 0; column < NAMES.size(); column++) {
          sheet.value(0, column, NAMES.get(column));
        }
        for (int row = 1; row <= rows.size(); row++) {
          Person person = rows.get(row - 1);
          sheet.value(row, 0, person.id());
          sheet.value(row, 1, person.name());
          sheet.value(row, 2, person.amount());
          sheet.value(row, 3, person.active());
          sheet.value(row, 4, person.day());
          sheet.value(row, 5, person.seen());
          sheet.style(row, 4).format("dd/mm/yyyy").set();
          sheet.style(row, 5).format("m/d/yy h:mm").set();
        }
      }
      return file + "#People";
    }
  }

  @Nested
  class Sqlite extends SourceContract {
    @Override
    String save(String name, List<Person> rows) throws SQLException {
      Path file = folder.resolve(name + ".db");
      try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file);
          Statement statement = database.createStatement()) {
        database.setAutoCommit(false);
        statement.execute(
            "create table t (id integer, name text, amount decimal(12,2), active boolean, day date, seen timestamp)");
        try (PreparedStatement insert =
            database.prepareStatement("insert into t values (?, ?, ?, ?, ?, ?)")) {
          for (Person person : rows) {
            for (int column = 0; column < NAMES.size(); column++) {
              insert.setObject(column + 1, person.values().get(column));
            }
            insert.execute();
          }
        }
        database.commit();
      }
      return file + "#t";
    }
  }
}
