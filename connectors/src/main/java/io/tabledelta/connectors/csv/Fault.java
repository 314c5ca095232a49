package io.tabledelta.connectors.csv;

/** Bad text at an address. Cheap, since a split that guessed its start wrongly meets many. */
final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1;

  final long position;

  Fault(long position, String cause) {
    super(cause, null, false, false);
    this.position = position;
  }
}
