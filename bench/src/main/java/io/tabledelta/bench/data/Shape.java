package io.tabledelta.bench.data;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The columns of a generated table, key first. */
public record Shape(String name, List<Column> columns) {
  private static final Column ID = new Column("id", Content.SERIAL_KEY);
  private static final List<Column> CUSTOMER =
      List.of(
          new Column("name", Content.NAME),
          new Column("email", Content.EMAIL),
          new Column("street", Content.STREET),
          new Column("city", Content.CITY),
          new Column("country", Content.COUNTRY),
          new Column("segment", Content.SEGMENT),
          new Column("balance", Content.AMOUNT),
          new Column("orders", Content.COUNT),
          new Column("active", Content.FLAG),
          new Column("joined_on", Content.DATE),
          new Column("updated_at", Content.TIMESTAMP));
  private static final List<Column> MEASURES =
      List.of(
          new Column("amount", Content.AMOUNT),
          new Column("count", Content.COUNT),
          new Column("place", Content.CITY),
          new Column("ratio", Content.RATIO),
          new Column("day", Content.DATE),
          new Column("contact", Content.NAME),
          new Column("flag", Content.FLAG),
          new Column("code", Content.COUNTRY));

  private static final List<Content> SHORT =
      List.of(
          Content.AMOUNT, Content.COUNT, Content.CODE, Content.FLAG, Content.DATE, Content.RATIO);
  private static final List<List<Column>> KEYS =
      List.of(
          List.of(ID),
          List.of(new Column("id", Content.SPARSE_KEY)),
          List.of(new Column("id", Content.TEXT_UUID_KEY)),
          List.of(new Column("book", Content.REGION_KEY), new Column("entry", Content.ENTRY_KEY)),
          List.of(
              new Column("region", Content.REGION_KEY),
              new Column("account", Content.ACCOUNT_KEY)));

  public static final Shape CUSTOMERS = of("customers", CUSTOMER, ID);
  public static final Shape UUID_KEYED = of("uuid", CUSTOMER, new Column("id", Content.UUID_KEY));
  public static final Shape TEXT_KEYED =
      of(
          "composite",
          CUSTOMER,
          new Column("region", Content.REGION_KEY),
          new Column("account", Content.ACCOUNT_KEY));
  public static final Shape NARROW =
      of("narrow", List.of(CUSTOMER.get(0), new Column("balance", Content.AMOUNT)), ID);
  public static final Shape NOTES =
      of(
          "notes",
          List.of(
              new Column("author", Content.QUOTED_NAME),
              new Column("assignee", Content.QUOTED_NAME),
              new Column("request", Content.PROSE),
              new Column("reply", Content.PROSE),
              new Column("updated_at", Content.TIMESTAMP)),
          ID);

  public static final Shape LEDGER =
      of(
          "ledger",
          numbered(18, index -> SHORT.get(index % SHORT.size())),
          new Column("book", Content.REGION_KEY),
          new Column("entry", Content.ENTRY_KEY));
  public static final Shape EVENTS =
      of(
          "events",
          List.of(new Column("kind", Content.SEGMENT), new Column("detail", Content.TOKEN)),
          new Column("id", Content.TEXT_UUID_KEY));
  public static final Shape LONG_NOTES =
      of(
          "long-notes",
          List.of(new Column("author", Content.QUOTED_NAME), new Column("body", Content.LINES)),
          ID);

  /** Three columns of one kind. */
  public static Shape ofOnly(String name, Content content) {
    return of(name, numbered(3, _ -> content), ID);
  }

  /**
   * Any kind of key, and from 2 to 60 columns out of a few kinds: short or long, quoted or NULL.
   */
  public static Shape random(String name, Random random) {
    List<Content> kinds =
        new ArrayList<>(Stream.of(Content.values()).filter(Content::isUsualValue).toList());
    Collections.shuffle(kinds, random);
    List<Content> few = kinds.subList(0, 1 + random.nextInt(6));
    int width = (int) Math.round(2 * Math.pow(30, random.nextDouble()));
    List<Column> key = KEYS.get(random.nextInt(KEYS.size()));
    return of(
        name,
        numbered(width, _ -> few.get(random.nextInt(few.size()))),
        key.toArray(Column[]::new));
  }

  private static List<Column> numbered(int count, IntFunction<Content> contents) {
    return IntStream.range(0, count)
        .mapToObj(index -> new Column("c" + index, contents.apply(index)))
        .toList();
  }

  /** About how many bytes a row takes as CSV. */
  public int rowBytes() {
    int rows = 100;
    Text text = new Text();
    Dice dice = new Dice();
    for (int row = 0; row < rows; row++) {
      for (int c = 0; c < columns.size(); c++) {
        columns.get(c).content().write(row, dice.at(row, c, 0), Twist.NONE, text).add(',');
      }
    }
    return text.size() / rows;
  }

  /** The customer's columns, then numbered measures up to this many columns in all. */
  public static Shape wide(int width) {
    Stream<Column> measures =
        IntStream.range(CUSTOMERS.columns.size(), width)
            .mapToObj(
                index -> {
                  Column measure = MEASURES.get(index % MEASURES.size());
                  return new Column(measure.name() + "_" + index, measure.content());
                });
    return of("wide" + width, Stream.concat(CUSTOMER.stream(), measures).toList(), ID);
  }

  private static Shape of(String name, List<Column> values, Column... key) {
    return new Shape(name, Stream.concat(Stream.of(key), values.stream()).toList());
  }

  /** The names of the key columns. */
  public List<String> key() {
    return columns.stream().filter(column -> column.content().isKey()).map(Column::name).toList();
  }

  /** The columns outside the key. */
  public List<Column> values() {
    return columns.stream().filter(column -> !column.content().isKey()).toList();
  }
}
