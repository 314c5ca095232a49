package io.tabledelta.plan;

import io.tabledelta.rule.Leniency;

/**
 * A column of the old side and the column of the new side that feeds it.
 *
 * @param name the old side's name for it
 * @param masked whether its values must stay out of summaries and messages
 */
public record ColumnPair(
    String name, int oldColumn, int newColumn, Role role, Leniency leniency, boolean masked) {}
