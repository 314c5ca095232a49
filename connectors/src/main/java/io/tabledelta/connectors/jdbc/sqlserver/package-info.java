/** SQL Server, loaded by bulk copy into temporary tables. */
@NullMarked
package io.tabledelta.connectors.jdbc.sqlserver;

import org.jspecify.annotations.NullMarked;
