/** Reports as text, JSON, HTML, Excel, Markdown and JUnit XML. */
@NullMarked
package io.tabledelta.connectors.report;

import org.jspecify.annotations.NullMarked;
