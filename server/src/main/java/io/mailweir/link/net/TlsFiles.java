package io.mailweir.link.net;

import java.nio.file.Path;

/** A certificate chain and its key, in PEM. */
public record TlsFiles(Path certificate, Path key) {}
