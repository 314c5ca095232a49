package io.tabledelta.connectors.json;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names that objects have, in the order of their first use, found by their bytes. */
final class Members {
  /** One column. Its name may have several spellings, since any letter can be escaped. */
  static final class Member {
    final int column;
    final String name;
    int tokens;

    /** Where the last line that had it starts. */
    long line;

    private final Spelling first;

    private Member(int column, String name, Spelling first) {
      this.column = column;
      this.name = name;
      this.first = first;
    }
  }

  /** A name in the file, with its quotes. */
  private record Spelling(long address, int length) {
    boolean is(long otherAddress, int otherLength) {
      return length == otherLength && Memory.equal(address, otherAddress, length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Spelling that && is(that.address, that.length);
    }

    @Override
    public int hashCode() {
      int hash = 0;
      for (int i = 0; i < length; i++) {
        hash = hash * 31 + Memory.getByte(address + i);
      }
      return hash;
    }
  }

  private final List<Member> members = new ArrayList<>();
  private final Map<Spelling, Member> bySpelling = new HashMap<>();
  private final Map<String, Member> byName = new HashMap<>();
  private final Allocator allocator;

  Members(Allocator allocator) {
    this.allocator = allocator;
  }

  List<Member> all() {
    return members;
  }

  /** The scanner's member, most likely that of the column {@code guess}; null if it is new. */
  @Nullable Member find(JsonScanner scanner, int guess) {
    return guess < members.size()
            && members.get(guess).first.is(scanner.nameStart, scanner.nameLength)
        ? members.get(guess)
        : bySpelling.get(new Spelling(scanner.nameStart, scanner.nameLength));
  }

  Member findOrAdd(JsonScanner scanner, int guess) {
    Member known = find(scanner, guess);
    if (known != null) {
      return known;
    }
    try (Cells name = new Cells(ColumnType.TEXT, allocator)) {
      Escapes.decode(
          scanner.nameStart + 1, scanner.nameStart + scanner.nameLength - 1, name, name.extend(1));
      return add(new Spelling(scanner.nameStart, scanner.nameLength), name.string(0));
    }
  }

  private Member add(Spelling spelling, String name) {
    Member member = byName.get(name);
    if (member == null) {
      member = new Member(members.size(), name, spelling);
      members.add(member);
      byName.put(name, member);
    }
    bySpelling.put(spelling, member);
    return member;
  }

  /** Takes in what later lines have. */
  void addAll(Members later) {
    later.members.forEach(member -> add(member.first, member.name).tokens |= member.tokens);
    later.bySpelling.forEach((spelling, member) -> add(spelling, member.name));
  }
}
