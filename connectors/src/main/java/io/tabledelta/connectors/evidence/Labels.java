package io.tabledelta.connectors.evidence;

/** What reports call the two sides. */
public record Labels(String older, String newer) {
  public static final Labels DIFF = new Labels("old", "new");
  public static final Labels MERGE = new Labels("destination", "source");
}
