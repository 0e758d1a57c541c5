import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

public class Stats {
    public static double median(int[] numbers) {
        if (numbers.length == 0) {
            throw new IllegalArgumentException("no numbers");
        }
        int[] sorted = Arrays.copyOf(numbers, numbers.length);
        return ((double) sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public static Map<String, Integer> countWords(String text) {
        Map<String, Integer> counts = new HashMap<>();
        for (String word : text.split("\\s+")) {
            if (!word.isEmpty()) {
                counts.merge(word, 1, Integer::sum);
            }
        }
        return counts;
    }
}
