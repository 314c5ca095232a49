/** What a run gives back: the streams of changes, and the summary. */
@NullMarked
package io.tabledelta.result;

import org.jspecify.annotations.NullMarked;
