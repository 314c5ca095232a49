package io.tabledelta.keymap.match;

import io.tabledelta.keymap.file.Description;
import io.tabledelta.keymap.file.Index;

/** What facts are looked up in: a key map, or a dimension that was just read. */
public record Directory(Description description, Index index) {}
