package allpaths.model;

/**
 * Jazzer's {@code FuzzedDataProvider}. Each value is an input, and can be any that the method's contract allows.
 *
 * <p>The size of the data is left open until the target can tell it. From then on, the bytes are counted.
 */
class FuzzedData {
    private boolean isCounted;
    private int remaining;

    public int remainingBytes() {
        if (!isCounted) {
            count(Integer.MAX_VALUE);
        }
        return remaining;
    }

    private void count(int most) {
        remaining = most == 0 ? 0 : (int) within(Engine.inputInt("remainingBytes()"), 0, most);
        isCounted = true;
    }

    /** Data that has ended gives zeros for ever. */
    private boolean hasEnded() {
        if (!isCounted && Engine.inputCase("the data ends")) {
            count(0);
        }
        return isCounted && remaining == 0;
    }

    /** Takes the bytes for one of {@code range + 1} values, and tells whether there were any. */
    private boolean take(long range) {
        if (range == 0 || hasEnded()) {
            return false;
        }
        if (isCounted) {
            int wanted = (Long.SIZE + 7 - Long.numberOfLeadingZeros(range)) / 8;
            if (remaining < wanted) {
                Doubts.guess("a value from fewer bytes than FuzzedDataProvider wants for it");
            }
            remaining = Math.max(remaining - wanted, 0);
        }
        return true;
    }

    private static long within(long value, long least, long most) {
        Engine.assume(least <= value & value <= most);
        return value;
    }

    private static void check(boolean holds, String message) {
        if (!holds) {
            throw new IllegalArgumentException(message);
        }
    }

    public boolean consumeBoolean() {
        return take(1) && Engine.inputBoolean("consumeBoolean()");
    }

    public byte consumeByte() {
        return consumeByte(Byte.MIN_VALUE, Byte.MAX_VALUE);
    }

    public byte consumeByte(byte least, byte most) {
        boolean hasData = takeRange(least, most);
        return (byte) (hasData ? between(Engine.inputInt("consumeByte()"), least, most) : zero(least, most));
    }

    public short consumeShort() {
        return consumeShort(Short.MIN_VALUE, Short.MAX_VALUE);
    }

    public short consumeShort(short least, short most) {
        boolean hasData = takeRange(least, most);
        return (short) (hasData ? between(Engine.inputInt("consumeShort()"), least, most) : zero(least, most));
    }

    public char consumeChar() {
        return consumeChar(Character.MIN_VALUE, Character.MAX_VALUE);
    }

    public char consumeChar(char least, char most) {
        return (char) (takeRange(least, most) ? between(Engine.inputInt("consumeChar()"), least, most) : least);
    }

    public char consumeCharNoSurrogates() {
        char unit = consumeChar();
        Engine.assume(unit < Character.MIN_SURROGATE | unit > Character.MAX_SURROGATE);
        return unit;
    }

    public int consumeInt() {
        return consumeInt(Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    public int consumeInt(int least, int most) {
        return takeRange(least, most) ? between(Engine.inputInt("consumeInt()"), least, most) : (int) zero(least, most);
    }

    public long consumeLong() {
        return consumeLong(Long.MIN_VALUE, Long.MAX_VALUE);
    }

    public long consumeLong(long least, long most) {
        return takeRange(least, most) ? within(Engine.inputLong("consumeLong()"), least, most) : zero(least, most);
    }

    private boolean takeRange(long least, long most) {
        check(least <= most, "min must be <= max");
        return take(most - least);
    }

    private static int between(int value, int least, int most) {
        Engine.assume(least <= value & value <= most);
        return value;
    }

    /** What a range gives without data. */
    private static long zero(long least, long most) {
        return Engine.select(least <= 0 & 0 <= most, 0, least);
    }

    public float consumeFloat() {
        return take(0xFF) ? anyFloat(true) : 0;
    }

    public float consumeRegularFloat() {
        return consumeRegularFloat(-Float.MAX_VALUE, Float.MAX_VALUE);
    }

    public float consumeProbabilityFloat() {
        return consumeRegularFloat(0, 1);
    }

    public float consumeRegularFloat(float least, float most) {
        check(!(least > most), "min must be <= max");
        if (least == most || hasEnded()) {
            return least;
        }
        float value = anyFloat(least < 0 && most > 0 && least + Float.MAX_VALUE < most);
        Engine.assume(least <= value & value <= most);
        return value;
    }

    /** A range that is too wide for its type takes a byte more. */
    private float anyFloat(boolean isWide) {
        take(isWide ? 0xFF_FFFF_FFFFL : 0xFFFF_FFFFL);
        return Engine.inputFloat("consumeFloat()");
    }

    public double consumeDouble() {
        return take(0xFF) ? anyDouble(true) : 0;
    }

    public double consumeRegularDouble() {
        return consumeRegularDouble(-Double.MAX_VALUE, Double.MAX_VALUE);
    }

    public double consumeProbabilityDouble() {
        return consumeRegularDouble(0, 1);
    }

    public double consumeRegularDouble(double least, double most) {
        check(!(least > most), "min must be <= max");
        if (least == most || hasEnded()) {
            return least;
        }
        double value = anyDouble(least < 0 && most > 0 && least + Double.MAX_VALUE < most);
        Engine.assume(least <= value & value <= most);
        return value;
    }

    private double anyDouble(boolean isWide) {
        take(isWide ? 0xFF : 0);
        take(-1);
        return Engine.inputDouble("consumeDouble()");
    }

    public byte[] consumeRemainingAsBytes() {
        return consumeBytes(Integer.MAX_VALUE);
    }

    public byte[] consumeBytes(int most) {
        return takeArray(Engine.inputBytes("consumeBytes()"), most, Byte.BYTES);
    }

    public short[] consumeShorts(int most) {
        return takeArray(Engine.inputShorts("consumeShorts()"), most, Short.BYTES);
    }

    public int[] consumeInts(int most) {
        return takeArray(Engine.inputInts("consumeInts()"), most, Integer.BYTES);
    }

    public long[] consumeLongs(int most) {
        return takeArray(Engine.inputLongs("consumeLongs()"), most, Long.BYTES);
    }

    public boolean[] consumeBooleans(int most) {
        byte[] bytes = consumeBytes(most);
        boolean[] booleans = new boolean[bytes.length];
        for (int index = 0; index < bytes.length; index++) {
            booleans[index] = (bytes[index] & 1) != 0;
        }
        return booleans;
    }

    /** An array is shorter than {@code most} only if the data has no room for another element. */
    private <T> T takeArray(T array, int most, int elementSize) {
        check(most >= 0, "maxLength must not be negative");
        int length = Engine.length(array);
        if (isCounted) {
            Engine.assume(length == Math.min(most, remaining / elementSize));
            remaining -= length * elementSize;
        } else if (between(length, 0, most) < most) {
            count(elementSize - 1);
        }
        return array;
    }

    public String consumeString(int most) {
        check(most >= 0, "maxLength must not be negative");
        if (most == 0 || hasEnded()) {
            return "";
        }
        String text = Engine.inputText("consumeString()");
        Engine.assume(text.length() <= most);
        if (isCounted) {
            // A unit takes up to three bytes, and the end of the string up to five.
            int size = Engine.inputInt("the bytes that the string takes");
            remaining -= (int) within(size, Math.max(text.length(), 1), Math.min(remaining, 3L * text.length() + 5));
        }
        return text;
    }

    public String consumeRemainingAsString() {
        String text = Engine.inputText("consumeRemainingAsString()");
        if (isCounted) {
            within(remaining, text.length(), 3L * text.length() + 5);
        }
        count(0);
        return text;
    }

    public String consumeAsciiString(int most) {
        return ascii(consumeString(most));
    }

    public String consumeRemainingAsAsciiString() {
        return ascii(consumeRemainingAsString());
    }

    private static String ascii(String text) {
        for (int index = 0; index < text.length(); index++) {
            Engine.assume(text.charAt(index) < 0x80);
        }
        return text;
    }
}
