/** Any other database, as a source, through a driver that the user supplies. */
@NullMarked
package io.tabledelta.connectors.jdbc.generic;

import org.jspecify.annotations.NullMarked;
