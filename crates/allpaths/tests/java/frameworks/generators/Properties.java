import java.util.List;
import net.jqwik.api.*;
import net.jqwik.api.constraints.*;
import net.jqwik.api.lifecycle.*;

class Properties {
    enum Colour { RED, GREEN }

    private int tries;
    private int fresh;

    @BeforeTry
    void reset() {
        fresh = 1;
    }

    @Property
    boolean failsByItsResult(@ForAll int number) {
        return Math.abs(number) >= 0; // failsByItsResult
    }

    @Property
    boolean passesInItsRange(@ForAll @IntRange(max = 100) int percent, @ForAll @Positive long count) {
        return percent * 255 / 100 <= 255 && percent >= 0 && count > 0;
    }

    @Property
    void failsAtTheEndOfItsRange(@ForAll @IntRange(min = 5, max = 77777) Integer number) {
        assert number != 77777; // failsAtTheEndOfItsRange
    }

    @Property
    boolean passesUnderAnAssumption(@ForAll int number) {
        Assume.that(number != Integer.MIN_VALUE);
        return Math.abs(number) >= 0;
    }

    @Property
    void unknownSinceNothingIsAssumable(@ForAll int number) {
        Assume.that(number > 0 && number < 0);
    }

    @Property
    boolean passesWithoutNaN(@ForAll double number) {
        return number == number;
    }

    @Property
    boolean passesWithLetters(@ForAll @AlphaChars @StringLength(min = 1, max = 3) String word) {
        return word.charAt(word.length() - 1) >= 'A';
    }

    @Property
    boolean failsOnAWord(@ForAll String word) {
        return !word.equals("bug"); // failsOnAWord
    }

    @Property
    void failsOnNull(@ForAll @WithNull Colour colour) {
        colour.ordinal(); // failsOnNull
    }

    @Property
    boolean passesWithItsSize(@ForAll @Size(min = 2) int[] numbers) {
        return numbers[1] == numbers[1];
    }

    @Property
    boolean passesOnItsElements(@ForAll @Size(min = 1, max = 2) List<@IntRange(min = 1, max = 9) Integer> digits) {
        return digits.get(digits.size() - 1) > 0;
    }

    @Property
    boolean failsOnAList(@ForAll List<Integer> numbers) {
        return numbers.size() < 2 || numbers.get(0) <= numbers.get(1); // failsOnAList
    }

    @Property
    boolean passesAfterEachReset(@ForAll boolean any) {
        return fresh++ == 1;
    }

    @Property
    boolean unknownSinceTriesShareTheInstance(@ForAll int any) {
        return tries++ == 0;
    }

    @Example
    boolean failsAsAnExample() {
        return false; // failsAsAnExample
    }

    @Example
    boolean unknownSinceItReadsAFile() throws java.io.IOException {
        try (var fixture = new java.io.FileInputStream("fixture.txt")) {
            return fixture.read() == 'a';
        }
    }

    @Example
    boolean unknownSinceItIsTimed() {
        long start = System.nanoTime();
        return System.nanoTime() - start < 1_000_000_000;
    }

    @Example
    boolean failsByChance() {
        return new java.util.Random().nextInt(1000) != 999; // failsByChance
    }

    @Example
    boolean unknownSinceItAsksTheEnvironment() {
        return System.getenv("NO_SUCH_VARIABLE") == null;
    }

    static class Closing implements AutoCloseable {
        @Example
        void failsWhenClosed() {}

        public void close() {
            throw new IllegalStateException(); // failsWhenClosed
        }
    }

    @Property
    void unknownProvider(@ForAll("numbers") int number) {}

    @Property
    void unknownConstraint(@ForAll @Whitespace String text) {}
}
