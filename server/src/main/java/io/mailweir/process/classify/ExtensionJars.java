package io.mailweir.process.classify;

import io.mailweir.api.Extension;
import io.mailweir.api.Handler;
import io.mailweir.core.Failure;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jars in a folder. They share one class loader, so an extension's libraries can lie beside it. */
public final class ExtensionJars implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ExtensionJars.class);

    private final Path folder;
    private final URLClassLoader loader;

    /** The folder need not exist. */
    public ExtensionJars(Path folder) {
        this.folder = folder;
        this.loader = new URLClassLoader(jarsIn(folder), Extension.class.getClassLoader());
    }

    private static URL[] jarsIn(Path folder) {
        List<URL> jars = new ArrayList<>();
        Path file = folder;
        try (Stream<Path> files = Files.notExists(folder) ? Stream.empty() : Files.list(folder)) {
            for (Path each : files.sorted().toList()) {
                file = each;
                if (each.toString().toLowerCase(Locale.ROOT).endsWith(".jar")) {
                    new JarFile(each.toFile()).close(); // a class loader passes over a broken one in silence
                    jars.add(each.toUri().toURL());
                }
            }
        } catch (IOException e) {
            throw new Failure("cannot read " + file + ": " + Failure.describe(e) + "; replace or remove it", e);
        }
        return jars.toArray(URL[]::new);
    }

    public List<Extension<?>> extensions() {
        List<Extension<?>> found = new ArrayList<>();
        load(Extension.class).forEach(found::add);
        if (found.isEmpty()
                && loader.getURLs().length > 0
                && loader.findResource("META-INF/services/" + Handler.class.getName()) == null) {
            LOG.warn("no jar in {} names an extension or a handler in META-INF/services", folder);
        }
        return found;
    }

    public List<Handler> handlers() {
        return load(Handler.class);
    }

    private <T> List<T> load(Class<T> type) {
        try {
            return ServiceLoader.load(type, loader).stream().map(this::instance).toList();
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new Failure(
                    "cannot load a class from " + folder + ": " + Failure.describe(e) + "; mend or remove its jar", e);
        }
    }

    /** Of two jars with one class, such as an old and a new version, the class loader would take either in silence. */
    private <T> T instance(ServiceLoader.Provider<T> provider) {
        String name = provider.type().getName();
        List<String> jars = loader.resources(name.replace('.', '/') + ".class")
                .map(url -> url.getPath().replaceFirst("^.*/([^/]*)!/.*", "$1"))
                .toList();
        if (jars.size() > 1) {
            throw new Failure(
                    name + " is in both " + String.join(" and ", jars) + " in " + folder + "; remove the old one");
        }

        return provider.get();
    }

    @Override
    public void close() throws IOException {
        loader.close();
    }
}
