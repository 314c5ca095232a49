package io.tabledelta.connectors.jdbc.mariadb;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Domain;
import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What MySQL's JSON type holds. A number that is no 64-bit integer becomes a double, and before
 * version 9 not always the nearest.
 */
record BinaryJson(int majorVersion) implements Domain {
  // Version 8 multiplies or divides the digits by a power of ten. A double must hold each exactly.
  private static final int EXACT_DIGITS = 15;
  private static final int EXACT_POWER = 22;

  private static final JsonFactory JSON = new JsonFactory();

  @Override
  public @Nullable String refusal(Cells cells, int row) {
    try (JsonParser tokens = JSON.createParser(cells.bytes(row))) {
      for (JsonToken token; (token = tokens.nextToken()) != null; ) {
        if (token.isNumeric()
            && !survives(tokens.getDecimalValue(), token == JsonToken.VALUE_NUMBER_INT)) {
          return "MySQL's JSON would round one of its numbers, as a LONGTEXT column would not";
        }
      }
      return null;
    } catch (IOException | NumberFormatException _) {
      return "it is not JSON that MySQL can read";
    }
  }

  private boolean survives(BigDecimal number, boolean isInteger) {
    int bits = number.signum() < 0 ? Long.SIZE - 1 : Long.SIZE;
    if (isInteger && number.unscaledValue().bitLength() <= bits) {
      return true;
    }
    if (majorVersion < 9
        && (number.precision() > EXACT_DIGITS || Math.abs(number.scale()) > EXACT_POWER)) {
      return false;
    }
    double nearest = number.doubleValue();
    return Double.isFinite(nearest) && BigDecimal.valueOf(nearest).compareTo(number) == 0;
  }
}
