package runtests;

import java.lang.reflect.InvocationTargetException;

/** Words what was thrown for a student, without our frames, the JDK's or a framework's. */
final class Failure {
    private static final int MAX_FRAMES = 8;
    private static final int MAX_CAUSES = 4;

    private Failure() {}

    /** A reply with `tag`, or with `memory` if that is what ran out. */
    static Wire.Writer reply(String tag, Throwable thrown) {
        Throwable cause = thrown;
        for (int count = 0; cause != null && count < MAX_CAUSES; count++, cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError) {
                return new Wire.Writer().text("memory").text(describe(cause));
            }
        }
        return new Wire.Writer().text(tag).text(describe(thrown));
    }

    static String describe(Throwable thrown) {
        StringBuilder text = new StringBuilder();
        boolean wrapped = thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError;
        Throwable cause = wrapped && thrown.getCause() != null ? thrown.getCause() : thrown;
        for (int count = 0; cause != null && count < MAX_CAUSES; count++, cause = cause.getCause()) {
            text.append(count == 0 ? "" : "\ncaused by ").append(cause);
            int frames = 0;
            for (StackTraceElement frame : cause.getStackTrace()) {
                if (CaseLoader.NAME.equals(frame.getClassLoaderName()) && frames++ < MAX_FRAMES) {
                    text.append("\n    at ").append(frame.getClassName()).append('.').append(frame.getMethodName());
                    text.append('(').append(frame.getFileName()).append(':').append(frame.getLineNumber()).append(')');
                }
            }
        }
        return text.toString();
    }
}
