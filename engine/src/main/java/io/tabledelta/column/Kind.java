package io.tabledelta.column;

/** What a column's values mean, and how each is held in {@link Cells}: as a word or as bytes. */
public enum Kind {
  /** A word: 0 or 1. */
  BOOLEAN,
  /** A word. The type's size is its width in bits. */
  INTEGER,
  /**
   * Up to 18 digits, a word: the unscaled value. Wider or unbounded, bytes: plain digits such as
   * {@code -12.50}, or {@code NaN}, {@code Infinity} or {@code -Infinity}.
   */
  DECIMAL,
  /** A word: the bits of the double that the float widens to. */
  FLOAT,
  /** A word: the bits of the double. */
  DOUBLE,
  /** A word: days since 1970-01-01. The extreme longs are the infinities, as for timestamps. */
  DATE,
  /** A word: ticks since midnight, where a tick is 10<sup>-scale</sup> seconds. */
  TIME,
  /** A word: ticks since 1970-01-01 00:00 on a clock with no zone. */
  TIMESTAMP,
  /** A word: ticks since 1970-01-01 00:00 UTC. */
  INSTANT,
  /** UTF-8 bytes. The type's size is the most characters that it holds, or 0 for any number. */
  TEXT,
  /** Text of a fixed width, held without its padding. */
  CHAR,
  /** UTF-8 bytes from a text file, which may prove to spell numbers, dates or booleans. */
  UNTYPED,
  /** Bytes: the 36 lower-case characters. */
  UUID,
  /** UTF-8 bytes, compared by meaning. Nested values are held so too. */
  JSON,
  /** Any bytes. */
  BINARY,
  /** UTF-8 bytes that spell a value of some other type, compared and carried whole. */
  OTHER;

  public boolean isNumber() {
    return this == INTEGER || this == DECIMAL || isFloating();
  }

  public boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  /** Whether values lie on the calendar. */
  public boolean isMoment() {
    return this == DATE || this == TIMESTAMP || this == INSTANT;
  }

  public boolean isText() {
    return this == TEXT || this == CHAR || this == UNTYPED;
  }

  /** Whether values are booleans, numbers, dates or times. */
  public boolean isScalar() {
    return this == BOOLEAN || this == TIME || isNumber() || isMoment();
  }
}
