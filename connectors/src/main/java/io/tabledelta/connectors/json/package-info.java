/** JSON Lines files: one object a line. */
@NullMarked
package io.tabledelta.connectors.json;

import org.jspecify.annotations.NullMarked;
