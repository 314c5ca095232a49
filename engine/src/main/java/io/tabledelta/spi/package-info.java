/** What a connector implements to be read as a table or loaded as a destination. */
@NullMarked
package io.tabledelta.spi;

import org.jspecify.annotations.NullMarked;
