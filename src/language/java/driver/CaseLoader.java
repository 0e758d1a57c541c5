package runtests;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/** Loads a build's classes afresh, so that their static fields last for one case. */
final class CaseLoader extends ClassLoader {
    static final String NAME = "submission";

    private final File classes;

    CaseLoader(File classes, ClassLoader libraries, boolean assertions) {
        super(NAME, libraries);
        this.classes = classes;
        setDefaultAssertionStatus(assertions);
    }

    /** As for javac, a class that has a source wins over one of that name in a library. */
    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        File file = new File(classes, name.replace('.', '/') + ".class");
        if (name.startsWith("java.") || !file.isFile()) {
            return super.loadClass(name, resolve);
        }
        try (FileInputStream input = new FileInputStream(file)) {
            byte[] bytes = input.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException error) {
            throw new ClassNotFoundException(name, error);
        }
    }

    /** Resources are beside the classes, or in the working directory. */
    @Override
    protected URL findResource(String name) {
        for (File file : List.of(new File(classes, name), new File(name))) {
            if (file.exists()) {
                return url(file);
            }
        }
        return null;
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        // The student's files must not be able to add extensions to a test framework.
        URL found = name.startsWith("META-INF/") ? null : findResource(name);
        return Collections.enumeration(found == null ? List.of() : List.of(found));
    }

    static URL url(File file) {
        try {
            return file.toURI().toURL();
        } catch (IOException error) {
            throw new IllegalArgumentException(file.toString(), error);
        }
    }
}
