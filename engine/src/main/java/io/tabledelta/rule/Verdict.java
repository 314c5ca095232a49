package io.tabledelta.rule;

/** How two cells compare. */
public enum Verdict {
  EQUAL,
  /** One value in two spellings. */
  RESPELLED,
  /** Different, but within what the user allows. */
  TOLERATED,
  CHANGED
}
