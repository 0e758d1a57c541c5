import java.util.Scanner;

public class Report {
    public static void main(String[] args) {
        int[] numbers = new Scanner(System.in).tokens().mapToInt(Integer::parseInt).toArray();
        System.out.println("median: " + Stats.median(numbers));
    }
}
