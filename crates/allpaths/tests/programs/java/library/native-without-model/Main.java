// expect: unknown Main.checksum
// A native method with no model is named.
public class Main {
    static native int checksum(int value);

    public static void main(String[] args) {
        checksum(1);
    }
}
