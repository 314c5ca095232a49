package io.tabledelta.connectors.dimension;

import io.tabledelta.DimensionRequest;
import io.tabledelta.Merge;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;

/** One random combination of a dimension's columns and a load's options. */
record Design(
    boolean hasStart,
    boolean hasEnd,
    boolean hasFlag,
    boolean hasVersion,
    boolean hasSurrogate,
    boolean hasNote,
    boolean isClosed,
    boolean endsIn9999,
    boolean startsIn1900,
    boolean isDated,
    boolean isPartial,
    boolean isScoped,
    String onMissing) {
  static Design random(Random random) {
    boolean hasHistory = random.nextInt(8) > 0;
    boolean hasStart = hasHistory && random.nextInt(4) > 0;
    boolean hasEnd = hasHistory && random.nextInt(4) > 0;
    boolean hasFlag = hasHistory && random.nextBoolean();
    boolean hasVersion = hasHistory && (random.nextBoolean() || !(hasEnd || hasFlag));
    List<String> actions = new ArrayList<>(List.of("keep", "flag:gone"));
    if (hasHistory) {
      actions.add("tombstone:gone");
    }
    if (hasEnd || hasFlag) {
      actions.addAll(List.of("expire", "expire"));
    }
    if (hasEnd || hasFlag || !hasHistory) {
      actions.add("delete");
    }
    String onMissing = actions.get(random.nextInt(actions.size()));
    // Without dates or numbers, only a surrogate key puts a key's ended rows in order.
    boolean needsOrder = hasHistory && !hasVersion && !hasStart;
    onMissing = needsOrder && onMissing.equals("delete") ? "expire" : onMissing;
    return new Design(
        hasStart,
        hasEnd,
        hasFlag,
        hasVersion,
        needsOrder || (random.nextBoolean() && !onMissing.equals("delete")),
        random.nextBoolean(),
        hasEnd && random.nextInt(3) == 0,
        hasEnd && random.nextInt(3) == 0,
        hasStart && random.nextInt(4) == 0,
        hasStart && random.nextInt(3) == 0,
        random.nextInt(4) == 0,
        random.nextInt(4) == 0,
        onMissing);
  }

  boolean canEnd() {
    return hasEnd || hasFlag;
  }

  boolean hasHistory() {
    return canEnd() || hasVersion;
  }

  boolean hasMark() {
    return onMissing.contains(":");
  }

  /** The destination's columns and their SQL types, the surrogate key aside. */
  Map<String, String> columns(String dateType) {
    Map<String, String> columns = new LinkedHashMap<>();
    columns.put("region", "varchar(8)");
    columns.put("id", "integer");
    Stream.of("one", "every", "two", "three", "earlier", "steady", "loose")
        .forEach(name -> columns.put(name, "varchar(8)"));
    if (hasNote) {
      Stream.of("zero", "note").forEach(name -> columns.put(name, "varchar(8)"));
    }
    Stream.of("guessed", "written_in", "added_in").forEach(name -> columns.put(name, "integer"));
    columns.put("gone", hasMark() ? "integer" : null);
    columns.put("starts", hasStart ? dateType : null);
    columns.put("ends", hasEnd ? dateType : null);
    columns.put("latest", hasFlag ? "char(1)" : null);
    columns.put("edition", hasVersion ? "integer" : null);
    columns.values().removeIf(Objects::isNull);
    return columns;
  }

  <R extends DimensionRequest<R>> R describe(R request) {
    R r = request.key("region", "id").inferred("guessed").onMissing(onMissing);
    r = hasStart ? r.validFrom("starts") : r;
    r = hasEnd ? r.validTo("ends") : r;
    r = hasFlag ? r.current("latest", "Y", "N") : r;
    r = hasVersion ? r.versionColumn("edition") : r;
    r = isClosed ? r.closedRanges(Duration.ofDays(1)) : r;
    return endsIn9999 ? r.openEnd("9999-12-31") : r;
  }

  Merge configure(Merge request) {
    Merge r =
        describe(request)
            .type1All("every")
            .type3("three", "earlier")
            .fixed("steady")
            .untracked("loose")
            .deletedWhen("op", "D")
            .maxDeletes("100%")
            .rejectBadRows();
    r = hasHistory() ? r.type2("two") : r;
    r = hasNote ? r.type0("zero") : r.ignore("zero");
    r = startsIn1900 ? r.firstValidFrom("1900-01-01") : r;
    r = isDated ? r.changedAt("changed") : r.ignore("changed");
    r = isScoped ? r.scope("region", "east").scope("region", "NULL") : r;
    return isPartial ? r.partial() : r;
  }
}
