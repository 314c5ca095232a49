/** MariaDB and MySQL. */
@NullMarked
package io.tabledelta.connectors.jdbc.mariadb;

import org.jspecify.annotations.NullMarked;
