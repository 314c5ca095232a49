package io.tabledelta.cli;

import io.tabledelta.Diff;
import picocli.CommandLine.Mixin;

/** The options that decide a diff's answer, for any command that runs one. */
public final class DiffOptions {
  @Mixin MatchOptions matching = new MatchOptions();
  @Mixin RoleOptions roles = new RoleOptions();
  @Mixin HistoryOptions history = new HistoryOptions();

  /** The diff with these options, given whether {@code --out} names a place for its streams. */
  public Diff applyTo(Diff diff, boolean writesStreams) {
    return matching.applyTo(history.applyTo(roles.applyTo(diff, writesStreams)));
  }
}
