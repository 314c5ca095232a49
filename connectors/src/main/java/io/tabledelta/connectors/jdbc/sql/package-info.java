/** What all databases share: names, scans, staging and set-based edits. */
@NullMarked
package io.tabledelta.connectors.jdbc.sql;

import org.jspecify.annotations.NullMarked;
