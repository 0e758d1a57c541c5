package runtests;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigInteger;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Future;

/** A type of the suite's: which Java types can stand for it, and how its values become theirs. */
final class Shape {
    /** Costs add up, and any total from here on means that the types do not fit. */
    static final long MISFIT = 1L << 32;
    private static final long LOOSE = 50;

    /** The types that can take each scalar, best first. The first box is what `Object` gets. */
    private static final Map<String, List<Class<?>>> SCALARS = Map.of(
            "int", List.of(int.class, Integer.class, long.class, Long.class, double.class, BigInteger.class),
            "small", List.of(short.class, Integer.class, Short.class, byte.class, Byte.class, int.class),
            "long", List.of(long.class, Long.class, BigInteger.class),
            "bigint", List.of(BigInteger.class, BigInteger.class),
            "float", List.of(double.class, Double.class, float.class, Float.class),
            "bool", List.of(boolean.class, Boolean.class),
            "char", List.of(char.class, Character.class),
            "string", List.of(String.class, String.class));

    private final String kind;
    private final List<Shape> parts = new ArrayList<>();

    /** From a list of a kind and then its parts. */
    Shape(Object written) {
        List<?> items = (List<?>) written;
        kind = (String) items.get(0);
        for (Object part : items.subList(1, items.size())) {
            parts.add(new Shape(part));
        }
    }

    boolean isVoid() {
        return kind.equals("void");
    }

    /** How far `declared` is from this type, as a parameter or, more freely, as a result. */
    long cost(Type declared, boolean result) {
        Class<?> raw = raw(declared);
        if (raw == Object.class) {
            return LOOSE;
        } else if (result && Future.class.isAssignableFrom(raw)) {
            return cost(argument(declared, 0), true);
        }
        return switch (kind) {
            case "any" -> raw == void.class ? MISFIT : LOOSE;
            case "option" -> parts.get(0).cost(content(declared), result)
                    + (raw.isPrimitive() ? (result ? LOOSE : MISFIT) : 0);
            case "map" -> (result ? Map.class.isAssignableFrom(raw) : newMap(raw) != null)
                    ? partsCost(declared, result) : MISFIT;
            case "list", "tuple" -> isSequence(raw, result)
                    ? partsCost(declared, result) + (Set.class.isAssignableFrom(raw) ? LOOSE : 0) : MISFIT;
            default -> scalarCost(raw, result);
        };
    }

    private long scalarCost(Class<?> raw, boolean result) {
        List<Class<?>> takers = SCALARS.get(kind);
        if (takers.contains(raw)) {
            return takers.indexOf(raw);
        }
        boolean numbers = result && isNumber(takers.get(1)) && isNumber(raw);
        return numbers || raw.isAssignableFrom(takers.get(1)) ? LOOSE : MISFIT;
    }

    private static boolean isNumber(Class<?> type) {
        return Number.class.isAssignableFrom(type)
                || type.isPrimitive() && type != boolean.class && type != char.class && type != void.class;
    }

    private boolean isSequence(Class<?> raw, boolean result) {
        if (raw.isRecord() || Map.Entry.class.isAssignableFrom(raw)) {
            boolean makeable = result || raw.isRecord() || raw.isAssignableFrom(AbstractMap.SimpleEntry.class);
            int size = raw.isRecord() ? raw.getRecordComponents().length : 2;
            return makeable && kind.equals("tuple") && size == parts.size();
        }
        return raw.isArray() || newList(raw) != null || result && Collection.class.isAssignableFrom(raw);
    }

    private long partsCost(Type declared, boolean result) {
        long total = 0;
        for (int index = 0; index < parts.size(); index++) {
            total += parts.get(index).cost(part(declared, index), result);
        }
        return total;
    }

    /** `value` as an instance of `declared`, which fits this type. */
    Object convert(Object value, Type declared) throws ReflectiveOperationException {
        Class<?> raw = raw(declared);
        if (value == null && !kind.equals("option")) {
            return null;
        }
        return switch (kind) {
            case "any" -> natural(value).convert(value, declared);
            case "option" -> option(value == null ? null : parts.get(0).convert(value, content(declared)), raw);
            case "map" -> map((Wire.Entries) value, declared);
            case "list", "tuple" -> sequence((List<?>) value, declared, raw);
            default -> scalar(value, SCALARS.get(kind).contains(raw) ? raw : SCALARS.get(kind).get(1));
        };
    }

    /** The type that a value has by itself. */
    private static Shape natural(Object value) {
        List<String> any = List.of("any");
        if (value instanceof List || value instanceof Wire.Entries) {
            return new Shape(value instanceof List ? List.of("list", any) : List.of("map", any, any));
        } else if (value instanceof Long whole) {
            return new Shape(List.of(whole == whole.intValue() ? "int" : "long"));
        }
        String name = value instanceof Double ? "float" : value instanceof BigInteger ? "bigint"
                : value instanceof Boolean ? "bool" : "string";
        return new Shape(List.of(name));
    }

    private static Object scalar(Object value, Class<?> type) {
        if (value instanceof Number number) {
            return switch (type.getName()) {
                case "int", "java.lang.Integer" -> (Object) number.intValue();
                case "long", "java.lang.Long" -> (Object) number.longValue();
                case "short", "java.lang.Short" -> (Object) number.shortValue();
                case "byte", "java.lang.Byte" -> (Object) number.byteValue();
                case "float", "java.lang.Float" -> (Object) number.floatValue();
                case "double", "java.lang.Double" -> (Object) number.doubleValue();
                default -> number instanceof BigInteger ? number : BigInteger.valueOf(number.longValue());
            };
        }
        return type == char.class || type == Character.class ? (Object) ((String) value).charAt(0) : value;
    }

    private static Object option(Object value, Class<?> raw) {
        if (raw == OptionalInt.class) {
            return value == null ? OptionalInt.empty() : OptionalInt.of((Integer) value);
        } else if (raw == OptionalLong.class) {
            return value == null ? OptionalLong.empty() : OptionalLong.of((Long) value);
        } else if (raw == OptionalDouble.class) {
            return value == null ? OptionalDouble.empty() : OptionalDouble.of((Double) value);
        }
        return raw == Optional.class ? Optional.ofNullable(value) : value;
    }

    private Object map(Wire.Entries entries, Type declared) throws ReflectiveOperationException {
        Map<Object, Object> map = newMap(raw(declared));
        for (Map.Entry<Object, Object> entry : entries.all()) {
            Object key = parts.get(0).convert(entry.getKey(), part(declared, 0));
            map.put(key, parts.get(1).convert(entry.getValue(), part(declared, 1)));
        }
        return map;
    }

    private Object sequence(List<?> values, Type declared, Class<?> raw) throws ReflectiveOperationException {
        Object[] items = values.toArray();
        for (int index = 0; index < items.length; index++) {
            int position = kind.equals("tuple") ? index : 0;
            items[index] = parts.get(position).convert(items[index], part(declared, position));
        }
        if (raw.isArray()) {
            Object array = Array.newInstance(raw.getComponentType(), items.length);
            for (int index = 0; index < items.length; index++) {
                Array.set(array, index, items[index]);
            }
            return array;
        } else if (raw.isRecord()) {
            Class<?>[] types = new Class<?>[items.length];
            for (int index = 0; index < items.length; index++) {
                types[index] = raw.getRecordComponents()[index].getType();
            }
            Constructor<?> canonical = raw.getDeclaredConstructor(types);
            canonical.setAccessible(true);
            return canonical.newInstance(items);
        } else if (Map.Entry.class.isAssignableFrom(raw)) {
            return new AbstractMap.SimpleEntry<>(items[0], items[1]);
        }
        Collection<Object> list = newList(raw);
        java.util.Collections.addAll(list, items);
        return list;
    }

    private static Collection<Object> newList(Class<?> raw) {
        if (raw.isAssignableFrom(ArrayList.class)) {
            return new ArrayList<>();
        } else if (raw.isAssignableFrom(LinkedList.class)) {
            return new LinkedList<>();
        } else if (raw.isAssignableFrom(Stack.class)) {
            return new Stack<>();
        } else if (raw.isAssignableFrom(LinkedHashSet.class)) {
            return new LinkedHashSet<>();
        } else if (raw.isAssignableFrom(TreeSet.class)) {
            return new TreeSet<>();
        }
        return raw == ArrayDeque.class ? new ArrayDeque<>() : null;
    }

    private static Map<Object, Object> newMap(Class<?> raw) {
        if (raw.isAssignableFrom(LinkedHashMap.class)) {
            return new LinkedHashMap<>();
        }
        return raw.isAssignableFrom(TreeMap.class) ? new TreeMap<>() : null;
    }

    /** What an optional type holds. Any other type stands for an option by being null. */
    private static Type content(Type declared) {
        return switch (raw(declared).getName()) {
            case "java.util.Optional" -> argument(declared, 0);
            case "java.util.OptionalInt" -> int.class;
            case "java.util.OptionalLong" -> long.class;
            case "java.util.OptionalDouble" -> double.class;
            default -> declared;
        };
    }

    /** The type that a container declares for its part at `index`. */
    private static Type part(Type declared, int index) {
        Class<?> raw = raw(declared);
        if (declared instanceof GenericArrayType array) {
            return array.getGenericComponentType();
        } else if (raw.isArray()) {
            return raw.getComponentType();
        } else if (raw.isRecord()) {
            RecordComponent component = raw.getRecordComponents()[index];
            int variable = java.util.Arrays.asList(raw.getTypeParameters()).indexOf(component.getGenericType());
            return variable < 0 ? component.getGenericType() : argument(declared, variable);
        }
        return argument(declared, Iterable.class.isAssignableFrom(raw) ? 0 : index);
    }

    private static Type argument(Type declared, int index) {
        if (declared instanceof WildcardType wildcard) {
            return argument(wildcard.getUpperBounds()[0], index);
        }
        Type[] arguments = declared instanceof ParameterizedType type ? type.getActualTypeArguments() : null;
        return arguments != null && index < arguments.length ? arguments[index] : Object.class;
    }

    private static Class<?> raw(Type type) {
        if (type instanceof Class<?> plain) {
            return plain;
        } else if (type instanceof ParameterizedType generic) {
            return raw(generic.getRawType());
        } else if (type instanceof GenericArrayType array) {
            return raw(array.getGenericComponentType()).arrayType();
        } else if (type instanceof WildcardType wildcard) {
            return raw(wildcard.getUpperBounds()[0]);
        }
        return raw(((TypeVariable<?>) type).getBounds()[0]);
    }
}
