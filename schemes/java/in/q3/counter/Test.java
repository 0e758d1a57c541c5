public class Test {
    public static void main(String[] args) {
        Counter first = new Counter();
        Counter second = new Counter();
        first.add(2);
        first.add(3);
        assert first.total() == 5 : "after adding 2 and 3, the total is " + first.total();
        assert second.total() == 0 : "adding to one counter changed another";
    }
}
