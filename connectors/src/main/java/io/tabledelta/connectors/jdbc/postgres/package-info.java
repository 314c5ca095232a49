/** PostgreSQL, by binary COPY in both directions. */
@NullMarked
package io.tabledelta.connectors.jdbc.postgres;

import org.jspecify.annotations.NullMarked;
