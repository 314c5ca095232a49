package io.tabledelta.connectors.parquet;

import java.util.List;

/**
 * A field as a file names it, by which a table format finds its own.
 *
 * @param members a struct's fields, a list's element, or a map's key and value
 */
public record StoredField(String name, int id, List<StoredField> members) {
  public static final int NO_ID = -1;

  static StoredField of(Node node) {
    List<Node> members =
        node.isMap()
            ? node.children().getFirst().children()
            : node.isList() ? List.of(node.item()) : node.children();
    return new StoredField(
        node.name(),
        (int) node.element().number(Spec.Element.FIELD_ID, NO_ID),
        members.isEmpty() ? List.of() : members.stream().map(StoredField::of).toList());
  }

  public static boolean haveIds(List<StoredField> fields) {
    for (StoredField field : fields) {
      if (field.id != NO_ID) {
        return true;
      }
    }
    return false;
  }
}
