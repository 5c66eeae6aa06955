// expect: safe
// needs: heap-summaries
// flags: --property=valid-assert
// Every node holds a digit, however many there are.
import org.sosy_lab.sv_benchmarks.Verifier;

public class Main {
    static class Node {
        int digit;
        Node next;
    }

    public static void main(String[] args) {
        Node head = null;
        while (Verifier.nondetBoolean()) {
            Node node = new Node();
            node.digit = Verifier.nondetInt() & 7;
            node.next = head;
            head = node;
        }
        for (Node node = head; node != null; node = node.next) {
            assert node.digit >= 0 && node.digit < 10;
        }
    }
}
