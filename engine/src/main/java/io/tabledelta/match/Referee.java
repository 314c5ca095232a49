package io.tabledelta.match;

/**
 * Has the last word on each row's stream, before anything is counted. It sees every row that is in
 * a stream, rejected duplicates aside, from many threads and perhaps twice. If it throws, the error
 * of the earliest batch stops the run.
 */
@FunctionalInterface
public interface Referee {
  void review(Pairs pairs);
}
