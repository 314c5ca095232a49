package io.tabledelta.versions;

import static java.util.Objects.requireNonNull;

import io.tabledelta.bind.ScalarWriter;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Field;
import io.tabledelta.column.Kind;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Allocator;
import io.tabledelta.value.Scalar;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Writes times to a column, whether it is typed, text, or integers such as 20240131. For one
 * thread.
 */
public final class DateWriter {
  private final Field field;
  private final Timeline timeline;
  private final StoredDateFormat.@Nullable Spelling spelling;
  private final ScalarWriter writer;
  private final Scalar value = new Scalar();

  /** The last time that was written, which most rows of a load share. */
  private final Cells last;

  private long lastTime;

  /** A writer that spells text in ISO form, as finely as {@code step} needs. */
  public DateWriter(Field field, Timeline timeline, long step, Allocator allocator) {
    this(field, timeline, new StoredDateFormat(timeline), step, allocator);
  }

  DateWriter(
      Field field, Timeline timeline, StoredDateFormat convention, long step, Allocator allocator) {
    this.field = field;
    this.timeline = timeline;
    this.spelling = field.type().kind().isText() ? convention.spelling(step) : null;
    this.writer = new ScalarWriter(field, timeline.zone());
    this.last = new Cells(field.type(), allocator);
  }

  /** Refuses a column that can hold no time. */
  public static void requireDates(Field field, String option) {
    Kind kind = field.type().kind();
    if (!kind.isMoment() && !kind.isText() && kind != Kind.INTEGER) {
      throw new TableDeltaException(
          "%s needs a column of dates or times, but \"%s\" is of the type %s. Name another."
              .formatted(option, field.name(), field.type()));
    }
  }

  /** The finest step that the column shows. */
  public long tick() {
    return switch (field.type().kind()) {
      case DATE, INTEGER -> Timeline.DAY;
      case TIMESTAMP, INSTANT ->
          Scalar.powerOfTen(Math.max(0, Timeline.SCALE - field.type().scale()));
      default -> requireNonNull(spelling).tick();
    };
  }

  /** The time that the column would store for one that lies on a tick. */
  long round(long time) {
    Kind kind = field.type().kind();
    if ((kind != Kind.TIMESTAMP && kind != Kind.INSTANT) || field.domain().holdsOrdinaryValues()) {
      return time;
    }
    long word = Math.floorDiv(time, tick());
    return field.type().scale() > Timeline.SCALE
        ? time
        : time + (field.domain().round(word) - word) * tick();
  }

  public void add(long time, Cells into) {
    if (last.size() == 0 || time != lastTime) {
      last.clear();
      lastTime = time;
      String fault = convert(time);
      if (fault != null) {
        throw new TableDeltaException(
            "The column \"%s\" (%s) cannot hold the time %s: it %s. Give another time, or widen the column."
                .formatted(field.name(), field.type(), timeline.show(time), fault));
      }
    }
    into.addCopy(last, 0);
  }

  private @Nullable String convert(long time) {
    if (field.type().kind().isMoment()) {
      timeline.load(time, value);
      return writer.add(value, last);
    }
    if (Math.abs(time) >= Timeline.FOREVER) {
      return "is not finite";
    }
    LocalDateTime clock = timeline.clock(time);
    if (spelling == null) {
      value.setNumber(
          clock.getYear() * 1_00_00L + clock.getMonthValue() * 100L + clock.getDayOfMonth(), 0);
      return writer.add(value, last);
    }
    ZoneOffset offset = timeline.at(time).getOffset();
    last.addString(spelling.pattern().format(clock.atOffset(offset)));
    return field.type().size() > 0 && last.length(0) > field.type().size() ? "is too long" : null;
  }
}
