/** When two cells are equal: one rule for each pair of columns, chosen before any row is read. */
@NullMarked
package io.tabledelta.rule;

import org.jspecify.annotations.NullMarked;
