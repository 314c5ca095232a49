/** From what the user asked for to what will be done: columns paired, roles and rules chosen. */
@NullMarked
package io.tabledelta.plan;

import org.jspecify.annotations.NullMarked;
