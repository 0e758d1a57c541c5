import java.io.*;
import java.util.*;
import java.util.stream.*;

/** Uses much of the language, so that compiling it loads most of the compiler. It is never run. */
public class Sample implements Comparable<Sample> {
    enum Colour { RED, GREEN }

    record Point(int x, double y) {}

    interface Sized {
        default long size() {
            return 0;
        }
    }

    private static final Map<String, List<Integer>> SEEN = new HashMap<>();
    private final int[][] grid = {{1, 2}, {3}};

    @Override
    public int compareTo(Sample other) {
        return grid.length > other.grid[0][1] ? 1 : -1;
    }

    static <T extends Comparable<T>> T largest(List<? extends T> items) {
        T best = null;
        for (T item : items) {
            if (best == null || item.compareTo(best) > 0) {
                best = item;
            }
        }
        return best;
    }

    public static void main(String... arguments) throws IOException {
        try (Scanner input = new Scanner(System.in)) {
            while (input.hasNextInt()) {
                SEEN.computeIfAbsent("k" + input.next(), key -> new ArrayList<>()).add(input.nextInt());
            }
        } catch (IllegalStateException | NoSuchElementException error) {
            throw new IOException(error);
        } finally {
            assert arguments.length == 0;
        }
        for (int index = 0; index < 3; index++) {
            var text = IntStream.range(0, index).mapToObj(String::valueOf).collect(Collectors.joining(","));
            switch (Colour.values()[index % 2]) {
                case RED -> System.out.printf("%s %d%n", text, (long) Math.sqrt(index));
                default -> System.out.println(new Sized() {}.size() + largest(List.of('a', 'b')));
            }
        }
    }
}
