package runtests;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;

/** Runs a student's `main` or a staff main. */
final class Program {
    private final String main;
    private final List<String> arguments;
    private final String token;
    private final List<String> mayExit;

    /** Reads the class, its arguments, the token, and the classes whose exit counts as returning. */
    Program(Wire.Reader request) {
        main = request.text();
        arguments = request.texts();
        token = request.text();
        mayExit = request.texts();
    }

    Wire.Writer run(ClassLoader loader, Channels channels) throws ReflectiveOperationException {
        Class<?> owner = Class.forName(main, false, loader);
        Method method;
        try {
            method = owner.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException absent) {
            method = owner.getDeclaredMethod("main");
        }
        method.setAccessible(true);
        Thread hook = mayExit.isEmpty() ? null : new ExitWatch(channels);
        if (hook != null) {
            Runtime.getRuntime().addShutdownHook(hook);
        }
        try {
            Object target = Modifier.isStatic(method.getModifiers()) ? null : Call.plainConstructor(owner).newInstance();
            Object[] given = {arguments.toArray(new String[0])};
            method.invoke(target, method.getParameterCount() == 0 ? new Object[0] : given);
        } finally {
            if (hook != null) {
                Runtime.getRuntime().removeShutdownHook(hook);
            }
        }
        return returned();
    }

    private Wire.Writer returned() {
        return new Wire.Writer().text("returned").text(token);
    }

    /** Java's `main` is void, so a staff main gives its verdict with System.exit. */
    private final class ExitWatch extends Thread {
        private final Channels channels;

        ExitWatch(Channels channels) {
            super("exit watch");
            this.channels = channels;
        }

        @Override
        public void run() {
            boolean byStaff = false;
            for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
                String caller = callerOfExit(stack);
                if (caller != null && !mayExit.contains(caller)) {
                    return;
                }
                byStaff |= caller != null;
            }
            try {
                if (byStaff) {
                    channels.reply(returned());
                }
            } catch (IOException closed) {
                // With no reply, the exit counts as the student's.
            }
        }

        private String callerOfExit(StackTraceElement[] stack) {
            boolean exiting = false;
            for (StackTraceElement frame : stack) {
                String type = frame.getClassName();
                if (exiting && !type.equals("java.lang.System")) {
                    return type;
                }
                exiting |= type.equals("java.lang.Runtime") && frame.getMethodName().equals("exit");
            }
            return null;
        }
    }
}
