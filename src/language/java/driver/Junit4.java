package runtests.junit;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.junit.Assert;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs one JUnit 3 or 4 test. It is compiled against the suite's own JUnit. */
public final class Junit4 implements BiFunction<ClassLoader, List<String>, Throwable>, Callable<Void> {
    /** Runs the method `which[1]` of the class `which[0]`, and gives null only if it passed. */
    @Override
    public Throwable apply(ClassLoader loader, List<String> which) {
        Throwable[] skipped = {null};
        JUnitCore core = new JUnitCore();
        core.addListener(new RunListener() {
            @Override
            public void testAssumptionFailure(Failure failure) {
                skipped[0] = failure.getException();
            }
        });
        Result result;
        try {
            result = core.run(Request.aClass(loader.loadClass(which.get(0))).filterWith(only(which.get(1))));
        } catch (ClassNotFoundException absent) {
            return absent;
        }
        if (!result.wasSuccessful()) {
            return result.getFailures().get(0).getException();
        }
        return skipped[0] == null && result.getRunCount() == 0 ? new AssertionError("the test did not run") : skipped[0];
    }

    private static Filter only(String method) {
        return new Filter() {
            @Override
            public boolean shouldRun(Description description) {
                // A parameterized runner adds `[0]` and the like to the name.
                String name = description.getMethodName();
                return name == null || name.equals(method) || name.startsWith(method + "[")
                        || name.equals("initializationError");
            }

            @Override
            public String describe() {
                return method;
            }
        };
    }

    @Override
    public Void call() {
        Throwable thrown = apply(getClass().getClassLoader(), java.util.Arrays.asList(Sample.class.getName(), "passes"));
        if (thrown != null) {
            throw new IllegalStateException("JUnit cannot run a test", thrown);
        }
        return null;
    }

    public static final class Sample {
        @Test
        public void passes() {
            Assert.assertEquals(2, 1 + 1);
        }
    }
}
