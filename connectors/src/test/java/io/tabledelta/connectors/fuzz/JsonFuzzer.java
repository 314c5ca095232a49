package io.tabledelta.connectors.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.connectors.json.JsonLines;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** What is accepted as JSON Lines is JSON to Jackson too, with the same rows and strings. */
public final class JsonFuzzer {
  private static final JsonMapper JACKSON =
      JsonMapper.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  private JsonFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    if (Specimen.mayBeUtf16(input)) {
      return;
    }
    Optional<List<List<String>>> ours =
        Specimen.read(JsonLines.table(Specimen.file(input), ReadOptions.DEFAULTS), List.of(), 3);
    if (ours.isEmpty() || input[0] < 0) {
      return;
    }
    List<JsonNode> objects;
    try {
      objects =
          JACKSON
              .readerFor(JsonNode.class)
              .<JsonNode>readValues(new String(input, UTF_8))
              .readAll();
    } catch (StreamConstraintsException _) {
      return;
    }
    List<String> names = ours.get().getFirst();
    Specimen.requireEqual(objects.size(), ours.get().size() - 1);
    for (int row = 0; row < objects.size(); row++) {
      for (int column = 0; column < names.size(); column++) {
        JsonNode value = objects.get(row).path(names.get(column));
        String cell = ours.get().get(row + 1).get(column);
        // In a column that also holds nested values, a string stays JSON.
        if (value.isTextual() && !value.asText().equals(cell)) {
          Specimen.requireEqual(value, JACKSON.readTree(String.valueOf(cell)));
        }
      }
    }
  }
}
