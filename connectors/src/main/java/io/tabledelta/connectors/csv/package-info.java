/**
 * Delimited text: a parallel scanner that validates every record and decodes only what is asked
 * for.
 */
@NullMarked
package io.tabledelta.connectors.csv;

import org.jspecify.annotations.NullMarked;
