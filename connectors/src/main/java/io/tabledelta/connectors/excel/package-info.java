/** The sheets of Excel workbooks. */
@NullMarked
package io.tabledelta.connectors.excel;

import org.jspecify.annotations.NullMarked;
