/**
 * From the location that a user types to a table. Start at {@link
 * io.tabledelta.connectors.location.Tables}.
 */
@NullMarked
package io.tabledelta.connectors.location;

import org.jspecify.annotations.NullMarked;
