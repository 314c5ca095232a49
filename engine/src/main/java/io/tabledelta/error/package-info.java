/** The failures that users see. */
@NullMarked
package io.tabledelta.error;

import org.jspecify.annotations.NullMarked;
