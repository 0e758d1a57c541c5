package runtests;

import java.nio.file.Files;
import java.nio.file.Path;

/** Starts a compiler or a runner. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "compiler" -> Compiler.serve(new Channels());
            case "rehearse" -> rehearse(Path.of(arguments[1]));
            default -> new Runner(new Channels(), arguments).serve();
        }
    }

    /** Compiles a sample, so that the classes which that loads can be listed and archived. */
    private static void rehearse(Path request) throws Exception {
        Compiler.answer(new Wire.Reader(Files.readAllBytes(request)));
    }
}
