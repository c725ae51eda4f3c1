package io.mailweir.process.trust;

/** Whose notices are believed without a tag: the settings {@code bounces.own_servers}, {@code reporters} and {@code verifier}. */
public record Authors(OwnServers ownServers, Reporters reporters) {}
