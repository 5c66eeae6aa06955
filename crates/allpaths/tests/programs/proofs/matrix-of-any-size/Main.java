// expect: safe
// needs: approximation
// All rows have one length, so no index is out of bounds.
import org.sosy_lab.sv_benchmarks.Verifier;

public class Main {
    public static void main(String[] args) {
        int size = Verifier.nondetInt();
        Verifier.assume(size > 0 && size < 10_000);
        int[][] cells = new int[size][size];
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                cells[row][column] = cells[column][row] ^ 1;
            }
        }
    }
}
