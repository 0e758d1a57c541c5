package runtests;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;

/** Values to and from the wire format. */
final class Wire {
    private Wire() {}

    /** A map's entries, in order. */
    record Entries(List<Map.Entry<Object, Object>> all) {}

    /** Reads values as null, Boolean, Long, BigInteger, Double, String, List and Entries. */
    static final class Reader {
        private final byte[] bytes;
        private int at;

        Reader(byte[] bytes) {
            this.bytes = bytes;
        }

        String text() {
            return (String) next();
        }

        @SuppressWarnings("unchecked")
        List<String> texts() {
            return (List<String>) next();
        }

        /** A string's bytes, which need not be UTF-8. */
        byte[] bytes() {
            at++;
            int length = Integer.parseInt(header());
            at += length;
            return java.util.Arrays.copyOfRange(bytes, at - length, at);
        }

        Object next() {
            byte tag = bytes[at];
            if (tag == 's' || tag == 'y') {
                return new String(bytes(), StandardCharsets.UTF_8);
            }
            at++;
            String header = header();
            return switch (tag) {
                case 'n' -> null;
                case 't', 'f' -> tag == 't';
                case 'i' -> header.length() < 19 ? (Object) Long.valueOf(header) : new BigInteger(header);
                case 'd' -> Double.longBitsToDouble(Long.parseUnsignedLong(header, 16));
                case 'q' -> Double.parseDouble(header.split("/")[0]) / Double.parseDouble(header.split("/")[1]);
                case 'c' -> Character.toString(Integer.parseInt(header));
                case 'm' -> entries(Integer.parseInt(header));
                default -> list(Integer.parseInt(header));
            };
        }

        private String header() {
            int start = at;
            while (bytes[at] != ';') {
                at++;
            }
            return new String(bytes, start, at++ - start, StandardCharsets.ISO_8859_1);
        }

        private List<Object> list(int count) {
            List<Object> items = new ArrayList<>(count);
            while (items.size() < count) {
                items.add(next());
            }
            return items;
        }

        private Entries entries(int count) {
            List<Map.Entry<Object, Object>> all = new ArrayList<>(count);
            while (all.size() < count) {
                all.add(new AbstractMap.SimpleEntry<>(next(), next()));
            }
            return new Entries(all);
        }
    }

    /** Collects values to send. */
    static final class Writer extends ByteArrayOutputStream {
        private static final int MAX_DEPTH = 400;
        private final Map<Object, Object> inside = new IdentityHashMap<>();

        Writer text(String text) {
            return body('s', text.getBytes(StandardCharsets.UTF_8));
        }

        Writer body(char tag, byte[] body) {
            head(tag, body.length);
            writeBytes(body);
            return this;
        }

        Writer head(char tag, Object header) {
            writeBytes((tag + header.toString() + ';').getBytes(StandardCharsets.ISO_8859_1));
            return this;
        }

        Writer value(Object value) throws ReflectiveOperationException {
            if (value == null) {
                return head('n', "");
            } else if (value instanceof Boolean truth) {
                return head(truth ? 't' : 'f', "");
            } else if (value instanceof Number number) {
                return number(number);
            } else if (value instanceof Character letter) {
                return Character.isSurrogate(letter) ? opaque(value) : head('c', (int) letter);
            } else if (value instanceof String text) {
                // Half of a surrogate pair has no UTF-8 form, and would become a question mark.
                byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
                return new String(bytes, StandardCharsets.UTF_8).equals(text) ? body('s', bytes) : opaque(value);
            } else if (inside.containsKey(value) || inside.size() >= MAX_DEPTH) {
                return opaque("...");
            }
            inside.put(value, value);
            container(value);
            inside.remove(value);
            return this;
        }

        private Writer number(Number number) {
            if (number instanceof Double || number instanceof Float || number instanceof BigDecimal) {
                // By way of its digits, so that 0.1f is 0.1.
                double wide = number instanceof Double exact ? exact : Double.parseDouble(number.toString());
                String bits = Long.toHexString(Double.doubleToLongBits(wide));
                return head('d', "0".repeat(16 - bits.length()) + bits);
            }
            boolean whole = number instanceof Integer || number instanceof Long || number instanceof Short
                    || number instanceof Byte || number.getClass() == BigInteger.class;
            return whole ? head('i', number) : opaque(number);
        }

        private void container(Object value) throws ReflectiveOperationException {
            if (value.getClass().isArray()) {
                head('l', Array.getLength(value));
                for (int index = 0; index < Array.getLength(value); index++) {
                    value(Array.get(value, index));
                }
            } else if (value instanceof Collection<?> items) {
                sequence(value instanceof Set ? 'e' : 'l', items.toArray());
            } else if (value instanceof Map<?, ?> map) {
                List<Map.Entry<?, ?>> entries = new ArrayList<>(map.entrySet());
                head('m', entries.size());
                for (Map.Entry<?, ?> entry : entries) {
                    value(entry.getKey()).value(entry.getValue());
                }
            } else if (value instanceof Map.Entry<?, ?> entry) {
                sequence('u', entry.getKey(), entry.getValue());
            } else if (value instanceof Optional<?> option) {
                value(option.orElse(null));
            } else if (value instanceof OptionalInt option) {
                value(option.isPresent() ? option.getAsInt() : null);
            } else if (value instanceof OptionalLong option) {
                value(option.isPresent() ? option.getAsLong() : null);
            } else if (value instanceof OptionalDouble option) {
                value(option.isPresent() ? option.getAsDouble() : null);
            } else if (value instanceof Record) {
                RecordComponent[] parts = value.getClass().getRecordComponents();
                head('u', parts.length);
                for (RecordComponent part : parts) {
                    Method accessor = part.getAccessor();
                    accessor.setAccessible(true);
                    value(accessor.invoke(value));
                }
            } else {
                opaque("<" + value.getClass().getSimpleName() + " " + value + ">");
            }
        }

        private void sequence(char tag, Object... items) throws ReflectiveOperationException {
            head(tag, items.length);
            for (Object item : items) {
                value(item);
            }
        }

        private Writer opaque(Object value) {
            return body('o', value.toString().getBytes(StandardCharsets.UTF_8));
        }
    }
}
