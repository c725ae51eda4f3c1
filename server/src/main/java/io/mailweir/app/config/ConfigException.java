package io.mailweir.app.config;

import io.mailweir.core.Failure;

/** A setting or an argument is wrong. */
public final class ConfigException extends Failure {
    public ConfigException(String message) {
        super(message);
    }
}
