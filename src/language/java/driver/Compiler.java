package runtests;

import com.sun.source.util.JavacTask;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * The warm compiler. Sources come in the request and classes go in the reply, so no student's file
 * is ever on its disk, and nothing of a request is kept.
 */
final class Compiler {
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

    private Compiler() {}

    static void serve(Channels channels) throws IOException {
        while (true) {
            channels.reply(answer(channels.accept()));
        }
    }

    /** A file of the request, offered as the source of the class `type`. */
    private static final class Source extends SimpleJavaFileObject {
        final int index;
        final String name;
        final String text;
        final String type;

        Source(int index, String name, String text, String type) {
            super(URI.create("source:/" + index + "/Source.java"), Kind.SOURCE);
            this.index = index;
            this.name = name;
            this.text = text;
            this.type = type;
        }

        @Override
        public String getName() {
            return name;
        }

        @Override
        public URI toUri() {
            // Stack traces take the file's name from here.
            return new File("/" + name).toURI();
        }

        @Override
        public CharSequence getCharContent(boolean ignoreErrors) {
            return text;
        }

        /** A public class may be in a file of any name. */
        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return kind == Kind.SOURCE && (!simpleName.contains("-") || name.endsWith(simpleName + ".java"));
        }
    }

    private static final class Product extends SimpleJavaFileObject {
        final String type;
        final int source;
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        Product(String type, int source) {
            super(URI.create("product:/Product.class"), Kind.CLASS);
            this.type = type;
            this.source = source;
        }

        @Override
        public OutputStream openOutputStream() {
            return bytes;
        }
    }

    /** Has the files that are compiled only if used as its source path, and keeps what is written. */
    private static final class Files extends ForwardingJavaFileManager<StandardJavaFileManager> {
        final List<Source> spare = new ArrayList<>();
        final List<Product> products = new ArrayList<>();

        Files(List<File> classPath) throws IOException {
            super(JAVAC.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8));
            fileManager.setLocation(StandardLocation.CLASS_PATH, classPath);
        }

        @Override
        public boolean hasLocation(Location location) {
            return location == StandardLocation.SOURCE_PATH || super.hasLocation(location);
        }

        @Override
        public Iterable<JavaFileObject> list(
                Location location, String inPackage, Set<JavaFileObject.Kind> kinds, boolean recurse)
                throws IOException {
            if (location != StandardLocation.SOURCE_PATH) {
                return super.list(location, inPackage, kinds, recurse);
            }
            List<JavaFileObject> found = new ArrayList<>();
            for (Source source : spare) {
                if (source.type.substring(0, Math.max(0, source.type.lastIndexOf('.'))).equals(inPackage)) {
                    found.add(source);
                }
            }
            return found;
        }

        @Override
        public String inferBinaryName(Location location, JavaFileObject file) {
            return file instanceof Source source ? source.type : super.inferBinaryName(location, file);
        }

        @Override
        public boolean isSameFile(FileObject one, FileObject other) {
            return one instanceof Source a && other instanceof Source b ? a.index == b.index : one.equals(other);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String type, JavaFileObject.Kind kind, FileObject sibling) {
            Product product = new Product(type, sibling instanceof Source source ? source.index : -1);
            products.add(product);
            return product;
        }
    }

    /**
     * The request is `parse` or `compile`, the flags, the class path, a count, and for each file its
     * name, its text, whether it must be compiled, and the classes that it may be compiled for.
     */
    static Wire.Writer answer(Wire.Reader request) throws IOException {
        boolean parseOnly = request.text().equals("parse");
        List<String> flags = request.texts();
        List<File> classPath = new ArrayList<>();
        for (String entry : request.texts()) {
            classPath.add(new File(entry));
        }
        try (Files files = new Files(classPath)) {
            List<Source> roots = new ArrayList<>();
            long count = (Long) request.next();
            for (int index = 0; index < count; index++) {
                String name = request.text();
                String text = request.text();
                if ((Boolean) request.next()) {
                    roots.add(new Source(index, name, text, ""));
                }
                for (String type : request.texts()) {
                    files.spare.add(new Source(index, name, text, type));
                }
            }
            return compile(files, roots, flags, parseOnly);
        }
    }

    private static Wire.Writer compile(Files files, List<Source> roots, List<String> flags, boolean parseOnly)
            throws IOException {
        DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
        JavacTask task;
        try {
            task = (JavacTask) JAVAC.getTask(new StringWriter(), files, problems, flags, null, roots);
        } catch (IllegalArgumentException refused) {
            return new Wire.Writer().text("flags").text(String.valueOf(refused.getMessage()));
        }
        try {
            if (parseOnly) {
                task.parse();
            } else if (task.call()) {
                return classes(files.products);
            }
            return errors(problems.getDiagnostics());
        } catch (RuntimeException | Error crash) {
            return new Wire.Writer().text("crashed").text(String.valueOf(crash));
        }
    }

    private static Wire.Writer classes(List<Product> products) {
        Wire.Writer reply = new Wire.Writer().text("classes").head('l', products.size());
        for (Product product : products) {
            // A string must be UTF-8, so each byte goes as one character.
            reply.head('l', 3).head('i', product.source).text(product.type);
            reply.text(product.bytes.toString(StandardCharsets.ISO_8859_1));
        }
        return reply;
    }

    private static Wire.Writer errors(List<Diagnostic<? extends JavaFileObject>> all) {
        Wire.Writer reply = new Wire.Writer().text("errors").head('l', all.size());
        for (Diagnostic<? extends JavaFileObject> problem : all) {
            reply.head('l', 4).head('i', problem.getSource() instanceof Source source ? source.index : -1);
            reply.head('i', problem.getPosition()).text(problem.getKind().name());
            reply.text(problem.getMessage(Locale.ROOT));
        }
        return reply;
    }
}
