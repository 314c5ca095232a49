package io.tabledelta.spark;

import io.tabledelta.column.Field;
import io.tabledelta.column.Schema;
import io.tabledelta.plan.Heading;
import java.io.Serializable;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/** A table's name and columns, without its rows. */
record Shape(String name, StructType type) implements Serializable {
  static Shape of(SparkTable table) {
    return new Shape(table.name(), table.rows().schema());
  }

  Schema schema() {
    return new Schema(
        Stream.of(type.fields())
            .map(field -> new Field(field.name(), Types.columnType(field, name)))
            .toList());
  }

  Heading heading() {
    return new Heading(name, schema());
  }
}
