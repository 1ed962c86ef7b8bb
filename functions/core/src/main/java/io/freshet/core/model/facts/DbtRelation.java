package io.freshet.core.model.facts;

import io.freshet.core.model.common.Essential;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A source, seed, snapshot or model of a dbt project that holds rows.
 *
 * @param manifest the {@link ManifestConfig#key} of the file that lists it
 * @param name its workspace and database if it has them, its schema and its table, joined like an
 *     id's parts
 * @param sources the names of the relations that it is built from, through any views between
 */
public record DbtRelation(
    String manifest,
    String name,
    @Essential List<String> sources,
    @Nullable Duration maxAge,
    @Nullable String owner) {}
