package io.tabledelta.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tabledelta.TableDelta;
import io.tabledelta.connectors.location.Tables;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.FieldVector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KnownAnswersTest {
  @Test
  void sp500() {
    Path folder = SharedData.folder("sp500");
    Summary summary =
        TableDelta.diff(Tables.open(folder + "/old.csv"), Tables.open(folder + "/new.csv"))
            .key("Symbol")
            .run();
    assertThat(summary.counts().values()).containsExactly(26L, 19L, 0L, 26L, 458L, 0L);
    assertThat(summary.columns())
        .filteredOn(column -> column.name().equals("Headquarters Location"))
        .extracting(Summary.Column::changed)
        .containsExactly(11L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "comma_in_quotes",
        "empty",
        "empty_crlf",
        "escaped_quotes",
        "json",
        "newlines",
        "newlines_crlf",
        "quotes_and_newlines",
        "simple",
        "simple_crlf",
        "utf8"
      })
  void csvSpectrumComesOutOfTheArrowStream(String name, @TempDir Path scratch) throws IOException {
    Path folder = SharedData.folder("csv-spectrum");
    String text = Files.readString(folder.resolve(name + ".csv"));
    // Git may have taken from these files the line ends that they are named for.
    String saved = name.endsWith("_crlf") ? text.replaceAll("\r?\n", "\r\n") : text;
    Table table = Tables.open(Files.writeString(scratch.resolve("table.csv"), saved).toString());
    List<Map<String, String>> rows = new ArrayList<>();
    TableDelta.diff(table, table)
        .run(
            changes -> {
              assertThat(changes.kind()).isEqualTo(ChangeKind.UNCHANGED);
              for (int row = 0; row < changes.size(); row++) {
                rows.add(new HashMap<>());
                for (FieldVector column : changes.rows().getFieldVectors()) {
                  rows.getLast().put(column.getName(), String.valueOf(column.getObject(row)));
                }
              }
            });
    TypeReference<List<Map<String, String>>> records = new TypeReference<>() {};
    assertThat(rows)
        .isEqualTo(new ObjectMapper().readValue(folder.resolve(name + ".json").toFile(), records));
  }
}
