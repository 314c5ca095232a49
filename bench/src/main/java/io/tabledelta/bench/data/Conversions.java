package io.tabledelta.bench.data;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/** Saves a DuckDB query's rows with other people's writers, each at its default settings. */
final class Conversions {
  private static final int ARROW_BATCH_ROWS = 65_536;
  private static final int EXCEL_FLUSH_ROWS = 10_000;

  private Conversions() {}

  static void copy(String query, Path file, String format) throws SQLException {
    try (Connection duckDb = connect();
        Statement statement = duckDb.createStatement()) {
      statement.execute(
          "copy (%s) to %s (format %s)".formatted(query, Format.literal(file), format));
    }
  }

  static void toArrow(String query, Path file) throws IOException, SQLException {
    try (Connection duckDb = connect();
        Statement statement = duckDb.createStatement();
        DuckDBResultSet rows = statement.executeQuery(query).unwrap(DuckDBResultSet.class);
        BufferAllocator allocator = new RootAllocator();
        ArrowReader batches = (ArrowReader) rows.arrowExportStream(allocator, ARROW_BATCH_ROWS);
        FileChannel channel = FileChannel.open(file, CREATE, WRITE);
        ArrowFileWriter writer =
            new ArrowFileWriter(batches.getVectorSchemaRoot(), batches, channel)) {
      writer.start();
      while (batches.loadNextBatch()) {
        writer.writeBatch();
      }
    }
  }

  static void toExcel(String query, Path file) throws IOException, SQLException {
    try (Connection duckDb = connect();
        Statement statement = duckDb.createStatement();
        ResultSet rows = statement.executeQuery(query);
        OutputStream out = Files.newOutputStream(file);
        Workbook book = new Workbook(out, "tabledelta", null)) {
      Worksheet sheet = book.newWorksheet("Sheet1");
      int width = rows.getMetaData().getColumnCount();
      for (int column = 0; column < width; column++) {
        sheet.value(0, column, rows.getMetaData().getColumnLabel(column + 1));
      }
      for (int row = 1; rows.next(); row++) {
        for (int column = 0; column < width; column++) {
          set(sheet, row, column, rows.getObject(column + 1));
        }
        if (row % EXCEL_FLUSH_ROWS == 0) {
          sheet.flush();
        }
      }
    }
  }

  private static void set(Worksheet sheet, int row, int column, @Nullable Object value) {
    switch (value) {
      case null -> {}
      case Number number -> sheet.value(row, column, number);
      case Boolean flag -> sheet.value(row, column, flag);
      case LocalDate date -> {
        sheet.value(row, column, date);
        sheet.style(row, column).format("yyyy-mm-dd").set();
      }
      case Timestamp time -> {
        sheet.value(row, column, time.toLocalDateTime());
        sheet.style(row, column).format("yyyy-mm-dd hh:mm:ss").set();
      }
      default -> sheet.value(row, column, value.toString());
    }
  }

  private static Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:duckdb:");
  }
}
