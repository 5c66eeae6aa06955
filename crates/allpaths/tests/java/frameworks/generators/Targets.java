import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.InRange;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;

class Targets {
    static class passesOnceInitialised {
        private static int[] table;

        public static void fuzzerInitialize() {
            table = new int[256];
        }

        public static void fuzzerTestOneInput(byte[] data) {
            assert data.length == 0 || table[data[0] & 0xFF] == 0;
        }
    }

    static class failsOnALaterInput {
        private static boolean isArmed;

        public static void fuzzerTestOneInput(FuzzedDataProvider data) {
            assert !isArmed; // failsOnALaterInput
            isArmed = data.consumeInt() == 1234567;
        }
    }

    @FuzzTest
    void failsOnAMagicValue(FuzzedDataProvider data) {
        int number = data.consumeInt(10, 100_000);
        String text = data.consumeString(5);
        assert number != 31337 || !text.equals("bug"); // failsOnAMagicValue
    }

    @FuzzTest
    void passesWithinTheContracts(FuzzedDataProvider data) {
        assert data.consumeInt(3, 9) >= 3;
        assert data.consumeString(4).length() <= 4;
        if (data.consumeBytes(4).length < 4) {
            assert data.consumeInt() == 0 && data.remainingBytes() == 0;
        }
    }

    @FuzzTest
    void passesByCountingBytes(FuzzedDataProvider data) {
        if (data.remainingBytes() >= 8) {
            data.consumeInt();
            assert data.consumeBytes(4).length == 4;
        }
    }

    @FuzzTest
    void failsOnShortData(FuzzedDataProvider data) {
        byte last = data.consumeBytes(4)[3]; // failsOnShortData
    }

    @FuzzTest
    void failsOnceTheDataEnds(FuzzedDataProvider data) {
        while (data.consumeInt() != 7) {} // failsOnceTheDataEnds
    }

    @FuzzTest
    void passesWithMutators(@NotNull String text, @InRange(min = 1, max = 9) int divisor) {
        assert text.length() / divisor <= 1000;
    }

    @FuzzTest
    void failsOnANullString(String text, int unused) {
        text.length(); // failsOnANullString
    }

    @FuzzTest
    void unknownMutator(Thread thread) {}
}
