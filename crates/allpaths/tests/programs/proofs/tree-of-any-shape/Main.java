// expect: safe
// needs: heap-summaries
// flags: --no-check stack-overflow
// Insertion is recursive, and never follows a null reference.
import org.sosy_lab.sv_benchmarks.Verifier;

public class Main {
    static class Node {
        int key;
        Node left;
        Node right;
    }

    static Node insert(Node node, int key) {
        if (node == null) {
            node = new Node();
            node.key = key;
        } else if (key < node.key) {
            node.left = insert(node.left, key);
        } else {
            node.right = insert(node.right, key);
        }
        return node;
    }

    public static void main(String[] args) {
        Node root = null;
        while (Verifier.nondetBoolean()) {
            root = insert(root, Verifier.nondetInt());
            assert root != null;
        }
    }
}
