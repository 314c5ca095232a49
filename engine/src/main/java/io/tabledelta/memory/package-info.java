/** Off-heap memory: who owns it, what it may cost, and raw access to it. */
@NullMarked
package io.tabledelta.memory;

import org.jspecify.annotations.NullMarked;
