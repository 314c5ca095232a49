package io.tabledelta.connectors.parquet;

import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.binary.NestedJson;
import io.tabledelta.connectors.parquet.Spec.Converted;
import io.tabledelta.connectors.parquet.Spec.Element;
import io.tabledelta.connectors.parquet.Spec.Logical;
import io.tabledelta.connectors.parquet.Spec.Physical;
import io.tabledelta.connectors.parquet.Spec.Repetition;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * A field in the tree of a file's schema. Only leaves are stored, each as a column chunk.
 *
 * @param definition the least definition level at which the field is present
 * @param repetition the repetition level at which it, or the nearest list around it, goes on
 * @param firstLeaf the number of its first leaf in the file; {@code endLeaf} follows its last
 */
record Node(
    Struct element,
    String name,
    int definition,
    int repetition,
    int firstLeaf,
    int endLeaf,
    List<Node> children) {
  private static final Physical[] PHYSICAL_TYPES = Physical.values();

  /** The table's columns, from the schema's elements in depth-first order. */
  static List<Node> columns(List<Struct> elements) {
    require(!elements.isEmpty(), "it has no schema");
    Iterator<Struct> rest = elements.iterator();
    return children(rest.next(), rest, 0, 0, 0, 0);
  }

  private static List<Node> children(
      Struct parent, Iterator<Struct> rest, int definition, int repetition, int leaf, int depth) {
    require(depth <= NestedJson.MAX_DEPTH, "types are nested too deeply");
    List<Node> nodes = new ArrayList<>();
    while (nodes.size() < parent.number(Element.CHILDREN, 0)) {
      require(rest.hasNext(), "its schema ends too early");
      Struct element = rest.next();
      int kind = element.count(Element.REPETITION);
      int defined = definition + (kind == Repetition.REQUIRED ? 0 : 1);
      int repeated = repetition + (kind == Repetition.REPEATED ? 1 : 0);
      List<Node> children = children(element, rest, defined, repeated, leaf, depth + 1);
      int end = children.isEmpty() ? leaf + 1 : children.getLast().endLeaf;
      nodes.add(
          new Node(element, element.text(Element.NAME), defined, repeated, leaf, end, children));
      leaf = end;
    }
    return nodes;
  }

  boolean isLeaf() {
    return children.isEmpty();
  }

  boolean isRepeated() {
    return element.count(Element.REPETITION) == Repetition.REPEATED;
  }

  /** Whether a column has one plain value for each row. */
  boolean isFlat() {
    return isLeaf() && !isRepeated();
  }

  /** Whether it wraps repeated pairs of a key and a value. */
  boolean isMap() {
    return wraps() && isMarkedAsMap() && children.getFirst().children.size() == 2;
  }

  /** Whether it wraps repeated {@linkplain #item items}, as a map without values also does. */
  boolean isList() {
    return wraps() && (isMarkedAsMap() || isMarked(Logical.LIST, Converted.LIST));
  }

  private boolean wraps() {
    return children.size() == 1 && children.getFirst().isRepeated();
  }

  private boolean isMarkedAsMap() {
    return isMarked(Logical.MAP, Converted.MAP) || isMarked(Logical.MAP, Converted.MAP_KEY_VALUE);
  }

  private boolean isMarked(int logical, int converted) {
    return element.struct(Element.LOGICAL).has(logical)
        || element.number(Element.CONVERTED, -1) == converted;
  }

  /** A list's repeated field wraps the item, except in older files, where it is the item. */
  Node item() {
    Node repeated = children.getFirst();
    boolean isItem =
        repeated.children.size() != 1
            || repeated.children.getFirst().isRepeated()
            || repeated.name().equals("array")
            || repeated.name().equals(name() + "_tuple");
    return isItem ? repeated : repeated.children.getFirst();
  }

  void addLeavesTo(List<Node> leaves) {
    if (isLeaf()) {
      leaves.add(this);
    }
    for (Node child : children) {
      child.addLeavesTo(leaves);
    }
  }

  Physical physical() {
    int type = element.count(Element.TYPE);
    require(type < PHYSICAL_TYPES.length, "a column has an unknown type");
    return PHYSICAL_TYPES[type];
  }

  /** The bytes that a leaf's value takes, or 0 for booleans and byte arrays. */
  int width() {
    return switch (physical()) {
      case BOOLEAN, BYTE_ARRAY -> 0;
      case INT32, FLOAT -> 4;
      case INT64, DOUBLE -> 8;
      case INT96 -> 12;
      case FIXED_BYTES -> {
        require(element.count(Element.WIDTH) > 0, "a type has an impossible width");
        yield element.count(Element.WIDTH);
      }
    };
  }
}
