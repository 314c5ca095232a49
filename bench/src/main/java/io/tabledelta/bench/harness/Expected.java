package io.tabledelta.bench.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tabledelta.bench.data.Counts;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/** The numbers that a JSON summary must hold, by JSON pointer. */
public record Expected(Map<String, Long> numbers) implements Contender.Check {
  /** The summary of a diff in which every change is of Type 1. */
  public static Expected of(Counts counts) {
    Map<String, Long> numbers = new TreeMap<>();
    numbers.put("/new", counts.added());
    numbers.put("/changedType1", counts.changed());
    numbers.put("/deleted", counts.deleted());
    numbers.put("/unchanged", counts.unchanged());
    counts
        .changedCells()
        .forEach((name, cells) -> numbers.put("/columns/" + name + "/changed", cells));
    return new Expected(numbers);
  }

  public Expected without(String pointer) {
    Map<String, Long> rest = new TreeMap<>(numbers);
    rest.remove(pointer);
    return new Expected(rest);
  }

  @Override
  public void verify(String output) throws IOException {
    JsonNode summary = new ObjectMapper().readTree(output);
    numbers.forEach(
        (pointer, expected) -> {
          JsonNode found = summary.at(pointer);
          if (!found.isNumber() || found.asLong() != expected) {
            throw new IllegalStateException(
                "%s should be %d, but is '%s'".formatted(pointer, expected, found.asText()));
          }
        });
  }
}
