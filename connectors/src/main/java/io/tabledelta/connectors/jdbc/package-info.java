/** Database tables and queries as locations. */
@NullMarked
package io.tabledelta.connectors.jdbc;

import org.jspecify.annotations.NullMarked;
