package io.tabledelta.lake.table;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tabledelta.connectors.parquet.StoredField;
import io.tabledelta.error.TableDeltaException;
import java.io.UncheckedIOException;
import java.util.function.UnaryOperator;

/** Gives a nested value, which is read as JSON, the fields that the table now has. */
final class NestedProjection {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private NestedProjection() {}

  static String apply(String value, Column column, StoredField stored) {
    try {
      return JSON.writeValueAsString(project(JSON.readTree(value), column, stored));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode project(JsonNode value, Column column, StoredField stored) {
    if (value.isNull() || column.shape() == Column.Shape.FLAT) {
      return value;
    }
    UnaryOperator<JsonNode> item =
        node -> project(node, column.members().getLast(), stored.members().getLast());
    if (column.shape() == Column.Shape.LIST) {
      ArrayNode list = JSON.createArrayNode();
      value.forEach(node -> list.add(item.apply(node)));
      return list;
    }
    ObjectNode object = JSON.createObjectNode();
    if (column.shape() == Column.Shape.MAP) {
      value.properties().forEach(entry -> object.set(entry.getKey(), item.apply(entry.getValue())));
      return object;
    }
    for (Column member : column.members()) {
      int position = member.findIn(stored.members());
      if (position < 0) {
        object.set(member.name(), initial(member));
      } else {
        StoredField own = stored.members().get(position);
        object.set(member.name(), project(value.path(own.name()), member, own));
      }
    }
    return object;
  }

  private static JsonNode initial(Column member) {
    Object value = member.initial();
    if (value != null
        && !(value instanceof Number || value instanceof Boolean || value instanceof String)) {
      throw new TableDeltaException(
          "The nested field \"%s\" has a default of type %s, which is not implemented. Leave its column out with --ignore."
              .formatted(member.name(), member.type()));
    }
    return value == null ? JSON.nullNode() : JSON.valueToTree(value);
  }
}
