/**
 * A mail's way from acceptance to its facts. {@link io.mailweir.process.pipeline.Arrival#commit} is the one point at
 * which a mail becomes ours; nothing is parsed before it.
 */
@NullMarked
package io.mailweir.process.pipeline;

import org.jspecify.annotations.NullMarked;
