package io.tabledelta.match;

import io.tabledelta.result.ChangeKind;
import java.util.Set;

/**
 * One load of pairs: the next so many rows of one side that are in some streams.
 *
 * @param firstId where to start looking for them
 */
public record Stretch(Set<ChangeKind> kinds, boolean isOld, int firstId, int rows) {}
