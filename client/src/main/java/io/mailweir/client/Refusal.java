package io.mailweir.client;

/** A server's answer to a recipient, while the mail was being sent. */
public record Refusal(String address, int code, String text) {}
