/** Many like files as one table. */
@NullMarked
package io.tabledelta.connectors.folder;

import org.jspecify.annotations.NullMarked;
