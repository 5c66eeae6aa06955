import static org.junit.jupiter.api.Assertions.*;

import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;

class SourcesTest {
    record Word(String text) {}

    static class Provider implements ArgumentsProvider {
        public Stream<Arguments> provideArguments(ExtensionContext context) {
            return Stream.of(Arguments.of(1));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, -3})
    void failsOnAValue(long number) {
        assertTrue(number > 0); // failsOnAValue
    }

    @ParameterizedTest
    @NullAndEmptySource
    @ValueSource(strings = " ")
    void passesOnBlanks(String text) {
        assertTrue(text == null || text.isBlank());
    }

    @ParameterizedTest
    @NullSource
    void failsOnNull(String text) {
        text.length(); // failsOnNull
    }

    @ParameterizedTest
    @CsvSource(value = "0x10 | 1_000| ' a|''b' | | '' | NIL | x | TRUE | 1.5 | MONDAY | 2.50 | w", delimiter = '|', nullValues = "NIL")
    void passesWithConversions(int a, Long b, String c, String d, String e, Integer f, char g, boolean h, double i,
            DayOfWeek j, BigDecimal k, Word l) {
        assertArrayEquals(
                new Object[] {16, 1000L, " a|'b", null, "", null, 'x', true, 1.5, DayOfWeek.MONDAY, new BigDecimal("2.50"), new Word("w")},
                new Object[] {a, b, c, d, e, f, g, h, i, j, k, l});
    }

    @ParameterizedTest
    @CsvSource(useHeadersInDisplayName = true, textBlock = """
            number, double
            # A comment.
            1,      2

            2,      5
            """)
    void failsInATextBlock(int number, int twice) {
        assertEquals(twice, 2 * number); // failsInATextBlock
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/squares.csv", numLinesToSkip = 1)
    void passesFromAFile(int number, int square) {
        assertEquals(square, number * number);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = {"SATURDAY", "SUNDAY"})
    void passesOnWeekdays(DayOfWeek day) {
        assertTrue(day.getValue() <= 5);
    }

    @ParameterizedTest
    @EnumSource(DayOfWeek.class)
    void failsOnSunday(DayOfWeek day) {
        assertTrue(day.getValue() <= 6); // failsOnSunday
    }

    static Stream<Arguments> passesFromAFactory() {
        return Stream.of(Arguments.of(List.of(1), "1"), Arguments.of(Named.of("none", List.of()), 0, "unused"));
    }

    @ParameterizedTest
    @MethodSource
    void passesFromAFactory(List<Integer> list, int size) {
        assertEquals(size, list.size());
    }

    static IntStream small() {
        return IntStream.range(0, 3);
    }

    static Object[][] large() {
        return new Object[][] {{100}};
    }

    @ParameterizedTest
    @MethodSource({"small", "SourcesTest#large"})
    void failsInTheSecondFactory(int number) {
        assertTrue(number < 10); // failsInTheSecondFactory
    }

    static Stream<int[][]> matrices() {
        return Stream.<int[][]>of(new int[2][3]);
    }

    @ParameterizedTest
    @MethodSource("matrices")
    void passesAMatrixWhole(int[][] matrix) {
        assertEquals(2, matrix.length);
    }

    @ParameterizedTest
    @ValueSource(strings = "one")
    void unknownConversion(int number) {}

    @ParameterizedTest
    @ArgumentsSource(Provider.class)
    void unknownSource(int number) {}
}
