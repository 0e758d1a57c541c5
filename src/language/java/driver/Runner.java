package runtests;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;

/** Runs cases: any number if it is shared, and otherwise one, which has the whole JVM. */
final class Runner {
    private final Channels channels;
    private final boolean shared;
    private final File classes;
    private final ClassLoader libraries;
    private BiFunction<ClassLoader, List<String>, Throwable> framework;

    /** The arguments are the role, the directory of classes, any JUnit adapter, and the class path. */
    @SuppressWarnings("unchecked")
    Runner(Channels channels, String[] arguments) throws Exception {
        this.channels = channels;
        shared = arguments[0].equals("shared");
        classes = new File(arguments[1]);
        URL[] path = new URL[arguments.length - 3];
        for (int index = 0; index < path.length; index++) {
            path[index] = CaseLoader.url(new File(arguments[index + 3]));
        }
        ClassLoader platform = ClassLoader.getPlatformClassLoader();
        libraries = path.length == 0 ? platform : new URLClassLoader(path, platform);
        fixSetOrder();
        if (!arguments[2].isEmpty()) {
            Thread.currentThread().setContextClassLoader(libraries);
            Object adapter = libraries.loadClass(arguments[2]).getConstructor().newInstance();
            // A sample test loads the framework now, outside any case's limits.
            ((Callable<?>) adapter).call();
            framework = (BiFunction<ClassLoader, List<String>, Throwable>) adapter;
        }
    }

    /** Set.of and Map.of iterate in an order that is drawn when the JVM starts. */
    private static void fixSetOrder() {
        try {
            Class<?> internals = Class.forName("jdk.internal.misc.Unsafe");
            Object unsafe = internals.getMethod("getUnsafe").invoke(null);
            Class<?> owner = Class.forName("java.util.ImmutableCollections");
            for (String name : List.of("SALT32L", "REVERSE")) {
                Field field = owner.getDeclaredField(name);
                Object offset = internals.getMethod("staticFieldOffset", Field.class).invoke(unsafe, field);
                boolean salt = field.getType() == long.class;
                internals.getMethod(salt ? "putLong" : "putBoolean", Object.class, long.class, field.getType())
                        .invoke(unsafe, owner, offset, salt ? (Object) 0L : (Object) false);
            }
        } catch (ReflectiveOperationException | RuntimeException otherJdk) {
            // Only code that relies on an order which Java does not promise can tell.
        }
    }

    void serve() throws IOException {
        do {
            Wire.Reader request = channels.accept();
            String kind = request.text();
            boolean assertions = (Boolean) request.next();
            byte[] input = ((String) request.next()).getBytes(StandardCharsets.ISO_8859_1);
            if (shared) {
                System.setIn(new ByteArrayInputStream(input));
            }
            PrintStream out = printer(FileDescriptor.out);
            PrintStream err = printer(FileDescriptor.err);
            System.setOut(out);
            System.setErr(err);
            Wire.Writer reply = attempt(kind, request, new CaseLoader(classes, libraries, assertions), err);
            out.flush();
            err.flush();
            channels.reply(reply);
            if (!shared && kind.equals("program")) {
                // As under `java`, the program goes on until its other threads have ended.
                return;
            }
            // A framework's thread for a timeout may still be running the student's code.
        } while (shared && Thread.activeCount() == 1 && !Thread.interrupted());
        Runtime.getRuntime().halt(0);
    }

    private Wire.Writer attempt(String kind, Wire.Reader request, ClassLoader loader, PrintStream err) {
        Thread.currentThread().setContextClassLoader(loader);
        try {
            return switch (kind) {
                case "call" -> new Call(request).make(loader);
                case "program" -> new Program(request).run(loader, channels);
                default -> test(request.text(), request.texts(), loader);
            };
        } catch (Throwable thrown) {
            if (kind.equals("program")) {
                err.println(Failure.describe(thrown));
            }
            return Failure.reply(kind.equals("program") ? "raised" : "failed", thrown);
        } finally {
            Thread.currentThread().setContextClassLoader(libraries);
        }
    }

    private Wire.Writer test(String token, List<String> which, ClassLoader loader) {
        Throwable thrown = framework.apply(loader, which);
        if (thrown == null) {
            return new Wire.Writer().text("returned").text(token);
        }
        return Failure.reply(thrown instanceof AssertionError ? "wrong" : "raised", thrown);
    }

    /** Like the JVM's own stream, but closing it leaves the descriptor open for the next case. */
    private static PrintStream printer(FileDescriptor descriptor) {
        BufferedOutputStream stream = new BufferedOutputStream(new FileOutputStream(descriptor)) {
            @Override
            public void close() throws IOException {
                flush();
            }
        };
        return new PrintStream(stream, true, StandardCharsets.UTF_8);
    }
}
