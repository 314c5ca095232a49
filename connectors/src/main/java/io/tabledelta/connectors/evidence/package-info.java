/** What reports say of a run: example rows, common changes, totals and checksums. */
@NullMarked
package io.tabledelta.connectors.evidence;

import org.jspecify.annotations.NullMarked;
