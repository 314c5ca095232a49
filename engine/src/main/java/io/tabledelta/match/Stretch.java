package io.tabledelta.match;

import io.tabledelta.result.ChangeKind;
import java.util.Set;

/** The rows that some neighbouring batches of one side have in some streams: one load of pairs. */
public record Stretch(Set<ChangeKind> kinds, boolean isOld, int fromPart, int toPart, int rows) {}
