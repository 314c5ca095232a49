package io.tabledelta.value;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Map;
import java.util.stream.Collectors;

/** JSON by its meaning: the order of members, white space and the spelling of numbers aside. */
public final class Json {
  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
          .build();

  private Json() {}

  /** One spelling for all texts that mean the same. Text that is not JSON stays as it is. */
  public static String canonical(String text) {
    try {
      return text.isBlank() ? text : spell(MAPPER.readTree(text));
    } catch (JsonProcessingException | NumberFormatException _) {
      return text;
    }
  }

  public static boolean isValid(String text) {
    try {
      return !MAPPER.readTree(text).isMissingNode();
    } catch (JsonProcessingException | NumberFormatException _) {
      return false;
    }
  }

  private static String spell(JsonNode node) {
    if (node.isObject()) {
      return node.propertyStream()
          .sorted(Map.Entry.comparingByKey())
          .map(member -> new TextNode(member.getKey()) + ":" + spell(member.getValue()))
          .collect(Collectors.joining(",", "{", "}"));
    }
    if (node.isArray()) {
      return node.valueStream().map(Json::spell).collect(Collectors.joining(",", "[", "]"));
    }
    return node.isNumber() ? node.decimalValue().stripTrailingZeros().toString() : node.toString();
  }
}
