package runtests.junit;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs one JUnit 5 test. It is compiled against the suite's own JUnit. */
public final class Junit5 implements BiFunction<ClassLoader, List<String>, Throwable>, Callable<Void> {
    private final Launcher launcher = LauncherFactory.create();

    /**
     * Runs the method `which[1]` of the class `which[0]`, and gives null only if it passed. If there
     * is a `which[2]`, it is the number of the one invocation to run.
     */
    @Override
    public Throwable apply(ClassLoader loader, List<String> which) {
        Listener listener = new Listener();
        try {
            List<DiscoverySelector> selected = methods(loader.loadClass(which.get(0)), which.get(1));
            launcher.execute(request(which.size() > 2 ? invocation(selected, which.get(2)) : selected), listener);
        } catch (ClassNotFoundException absent) {
            return absent;
        }
        return listener.thrown == null && !listener.ran ? new AssertionError("the test did not run") : listener.thrown;
    }

    private static List<DiscoverySelector> methods(Class<?> owner, String name) {
        List<Method> all = new ArrayList<>(Arrays.asList(owner.getMethods()));
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            all.addAll(Arrays.asList(type.getDeclaredMethods()));
        }
        List<DiscoverySelector> selected = new ArrayList<>();
        for (Method method : all) {
            if (method.getName().equals(name)) {
                selected.add(DiscoverySelectors.selectMethod(owner, method));
            }
        }
        return selected;
    }

    private List<DiscoverySelector> invocation(List<DiscoverySelector> methods, String number) {
        TestPlan plan = launcher.discover(request(methods));
        List<DiscoverySelector> selected = new ArrayList<>();
        for (TestIdentifier root : plan.getRoots()) {
            for (TestIdentifier test : plan.getDescendants(root)) {
                if (test.isContainer() && test.getSource().orElse(null) instanceof MethodSource) {
                    String id = test.getUniqueId() + "/[test-template-invocation:#" + number + "]";
                    selected.add(DiscoverySelectors.selectUniqueId(id));
                }
            }
        }
        return selected;
    }

    private static LauncherDiscoveryRequest request(List<DiscoverySelector> selected) {
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(selected)
                .filters(EngineFilter.includeEngines("junit-jupiter"))
                .build();
    }

    private static final class Listener implements TestExecutionListener {
        boolean ran;
        Throwable thrown;

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            ran |= test.isTest();
            if (thrown == null && result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
                thrown = result.getThrowable().orElse(new AssertionError("the test did not pass"));
            }
        }
    }

    @Override
    public Void call() {
        Throwable thrown = apply(getClass().getClassLoader(), Arrays.asList(Sample.class.getName(), "passes"));
        if (thrown != null) {
            throw new IllegalStateException("JUnit cannot run a test", thrown);
        }
        return null;
    }

    static final class Sample {
        @Test
        void passes() {
            Assertions.assertEquals(2, 1 + 1);
        }
    }
}
