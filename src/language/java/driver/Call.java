package runtests;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Finds the method that best fits a function case, and calls it. */
final class Call {
    private static final int MAX_LISTED = 12;

    private final List<String> classes;
    private final String declaration;
    private final List<Shape> parameters = new ArrayList<>();
    private final Shape returns;
    private final String name;
    private final long inPlace;
    private final List<?> values;

    /** Reads the classes to search, the header that is wanted, its types, and then the call. */
    Call(Wire.Reader request) {
        classes = request.texts();
        declaration = request.text();
        for (Object type : (List<?>) request.next()) {
            parameters.add(new Shape(type));
        }
        returns = new Shape(request.next());
        name = request.text();
        inPlace = (Long) request.next();
        values = (List<?>) request.next();
    }

    Wire.Writer make(ClassLoader loader) throws ReflectiveOperationException {
        List<String> namesakes = new ArrayList<>();
        List<String> others = new ArrayList<>();
        for (String className : classes) {
            Class<?> owner = Class.forName(className, false, loader);
            Method best = null;
            for (Method method : methods(owner)) {
                if (!isNamed(owner, method)) {
                    others.add(header(method));
                } else if (cost(method) >= Shape.MISFIT) {
                    namesakes.add(header(method));
                } else if (!Modifier.isStatic(method.getModifiers()) && plainConstructor(owner) == null) {
                    namesakes.add(header(method) + " in " + className + ", which needs to be static"
                            + " or to have a constructor without parameters");
                } else if (best == null || cost(method) < cost(best)) {
                    best = method;
                }
            }
            if (best != null) {
                return invoke(owner, best);
            }
        }
        List<String> found = namesakes.isEmpty() ? others : namesakes;
        String listed = String.join("; ", found.subList(0, Math.min(found.size(), MAX_LISTED)));
        String message = "expected " + declaration + ", found " + (found.isEmpty() ? "no methods" : listed);
        return new Wire.Writer().text("missing").text(message);
    }

    /** Its own methods and those from the student's other classes, in an order that never varies. */
    private static Iterable<Method> methods(Class<?> owner) {
        Map<String, Method> methods = new TreeMap<>();
        List<Method> all = new ArrayList<>(List.of(owner.getMethods()));
        for (Class<?> type = owner; type != null && type.getClassLoader() != null; type = type.getSuperclass()) {
            all.addAll(List.of(type.getDeclaredMethods()));
        }
        for (Method method : all) {
            boolean written = !method.isSynthetic() && !Modifier.isAbstract(method.getModifiers());
            if (written && method.getDeclaringClass().getClassLoader() == owner.getClassLoader()) {
                methods.putIfAbsent(method.getName() + List.of(method.getParameterTypes()), method);
            }
        }
        return methods.values();
    }

    /** The name may be qualified, as in `Shapes.area`. */
    private boolean isNamed(Class<?> owner, Method method) {
        return ("." + owner.getName().replace('$', '.') + "." + method.getName()).endsWith("." + name);
    }

    private long cost(Method method) {
        Type[] declared = method.getGenericParameterTypes();
        if (declared.length != parameters.size()) {
            return Shape.MISFIT;
        }
        boolean ignored = inPlace == 1 || returns.isVoid() || inPlace == 2 && method.getReturnType() == void.class;
        long total = ignored || returns.cost(method.getGenericReturnType(), true) < Shape.MISFIT ? 0 : Shape.MISFIT;
        for (int index = 0; index < declared.length; index++) {
            total += parameters.get(index).cost(declared[index], false);
        }
        return total;
    }

    private static String header(Method method) {
        List<String> types = new ArrayList<>();
        for (Type type : method.getGenericParameterTypes()) {
            types.add(simple(type));
        }
        return simple(method.getGenericReturnType()) + " " + method.getName() + "(" + String.join(", ", types) + ")";
    }

    private static String simple(Type type) {
        return type.getTypeName().replace("java.lang.", "").replace("java.util.", "").replace("java.math.", "");
    }

    static Constructor<?> plainConstructor(Class<?> owner) {
        for (Constructor<?> constructor : owner.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 0 && !Modifier.isAbstract(owner.getModifiers())) {
                constructor.setAccessible(true);
                return constructor;
            }
        }
        return null;
    }

    /** What is thrown outside the call itself goes to our caller, and never counts as `(raises)`. */
    private Wire.Writer invoke(Class<?> owner, Method method) throws ReflectiveOperationException {
        Object[] arguments = values.toArray();
        for (int index = 0; index < arguments.length; index++) {
            arguments[index] = parameters.get(index).convert(arguments[index], method.getGenericParameterTypes()[index]);
        }
        values.clear();
        Object target = Modifier.isStatic(method.getModifiers()) ? null : plainConstructor(owner).newInstance();
        Class.forName(method.getDeclaringClass().getName(), true, owner.getClassLoader());
        method.setAccessible(true);
        Object result;
        try {
            result = method.invoke(target, arguments);
            result = result instanceof Future<?> future ? future.get() : result;
        } catch (InvocationTargetException | ExecutionException | InterruptedException thrown) {
            return Failure.reply("raised", thrown.getCause() == null ? thrown : thrown.getCause());
        }
        boolean changed = inPlace == 1 || inPlace == 2 && (result == null || returns.isVoid());
        return new Wire.Writer().text("value").value(changed ? arguments[0] : result);
    }
}
