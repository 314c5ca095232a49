package io.tabledelta.connectors.arrow;

import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.binary.NestedJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields of a schema. Arrow's own conversion refuses narrow decimals, and follows damaged
 * offsets round in circles.
 */
final class Fields {
  private static final int MAX_UNION_MEMBERS = 128;

  private long allowance;

  private Fields(long allowance) {
    this.allowance = allowance;
  }

  /** The fields of a schema that takes up no more than {@code bytes}. */
  static List<Field> of(Schema schema, long bytes) {
    require(schema.endianness() == Endianness.Little, "it is big-endian");
    require(schema.fieldsLength() > 0, "it has no columns");
    Fields reader = new Fields(bytes);
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < schema.fieldsLength(); i++) {
      fields.add(reader.field(schema.fields(i), 1));
    }
    return fields;
  }

  private Field field(org.apache.arrow.flatbuf.Field field, int depth) {
    require(allowance-- > 0 && depth <= NestedJson.MAX_DEPTH, "types are nested too deeply");
    Map<String, String> metadata = new HashMap<>();
    for (int i = 0; i < field.customMetadataLength(); i++) {
      metadata.put(field.customMetadata(i).key(), field.customMetadata(i).value());
    }
    List<Field> children = new ArrayList<>();
    for (int i = 0; i < field.childrenLength(); i++) {
      children.add(field(field.children(i), depth + 1));
    }
    return new Field(
        field.name(), new FieldType(true, type(field), encoding(field), metadata), children);
  }

  private static ArrowType type(org.apache.arrow.flatbuf.Field field) {
    if (field.typeType() == Type.Decimal) {
      Decimal decimal = (Decimal) field.type(new Decimal());
      return new ArrowType.Decimal(decimal.precision(), decimal.scale(), decimal.bitWidth());
    }
    if (field.typeType() == Type.Union) {
      int members = ((Union) field.type(new Union())).typeIdsLength();
      require(members <= MAX_UNION_MEMBERS, "a union has too many members");
    }
    return ArrowType.getTypeForField(field);
  }

  private static @Nullable DictionaryEncoding encoding(org.apache.arrow.flatbuf.Field field) {
    if (field.dictionary() == null) {
      return null;
    }
    Int index = field.dictionary().indexType();
    return new DictionaryEncoding(
        field.dictionary().id(),
        false,
        index == null ? null : new ArrowType.Int(index.bitWidth(), index.isSigned()));
  }
}
