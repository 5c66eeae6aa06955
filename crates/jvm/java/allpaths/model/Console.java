package allpaths.model;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.Locale;

/** {@code System.out} and {@code System.err}. They keep nothing, and write a number only if someone sees it. */
final class Console extends PrintStream {
    private boolean isShown;
    private boolean isClosed;

    private Console() {
        super(OutputStream.nullOutputStream());
    }

    /** Skips the constructor, with its buffers and its encoder. */
    static PrintStream open(boolean isStandardOutput) {
        Console console = (Console) Engine.allocate(Console.class);
        console.isShown = isStandardOutput && Engine.showsOutput();
        return console;
    }

    boolean isUnseen() {
        return !isShown;
    }

    /** Overrides a method from JDK 18 on. */
    public Charset charset() {
        return Charset.defaultCharset();
    }

    @Override
    public void print(String text) {
        if (isShown) {
            Engine.print(Text.show(text));
        } else if (isClosed) {
            setError();
        }
    }

    @Override
    public void println() {
        print("\n");
    }

    @Override
    public void println(String text) {
        print(text);
        println();
    }

    @Override
    public void print(boolean value) {
        print(isShown ? String.valueOf(value) : null);
    }

    @Override
    public void println(boolean value) {
        println(isShown ? String.valueOf(value) : null);
    }

    @Override
    public void print(char value) {
        print(isShown ? String.valueOf(value) : null);
    }

    @Override
    public void println(char value) {
        println(isShown ? String.valueOf(value) : null);
    }

    @Override
    public void print(int value) {
        print(isShown ? String.valueOf(value) : null);
    }

    @Override
    public void println(int value) {
        println(isShown ? String.valueOf(value) : null);
    }

    @Override
    public void print(long value) {
        print(isShown ? String.valueOf(value) : null);
    }

    @Override
    public void println(long value) {
        println(isShown ? String.valueOf(value) : null);
    }

    @Override
    public void print(float value) {
        print(isShown ? String.valueOf(value) : null);
    }

    @Override
    public void println(float value) {
        println(isShown ? String.valueOf(value) : null);
    }

    @Override
    public void print(double value) {
        print(isShown ? String.valueOf(value) : null);
    }

    @Override
    public void println(double value) {
        println(isShown ? String.valueOf(value) : null);
    }

    @Override
    public void print(char[] value) {
        print(String.valueOf(value));
    }

    @Override
    public void println(char[] value) {
        println(String.valueOf(value));
    }

    @Override
    public void print(Object value) {
        // Unlike println, it has no answer to a toString that gives null.
        print(java.util.Objects.requireNonNull(String.valueOf(value)));
    }

    @Override
    public void println(Object value) {
        println(String.valueOf(value));
    }

    @Override
    public PrintStream format(String format, Object... arguments) {
        print(String.format(format, arguments));
        return this;
    }

    @Override
    public PrintStream format(Locale locale, String format, Object... arguments) {
        print(String.format(locale, format, arguments));
        return this;
    }

    @Override
    public void write(int value) {
        print((char) (value & 0xFF));
    }

    @Override
    public void write(byte[] bytes, int start, int length) {
        java.util.Objects.checkFromIndexSize(start, length, bytes.length);
        print(isShown ? new String(bytes, start, length) : null);
    }

    @Override
    public void flush() {
        if (isClosed) {
            setError();
        }
    }

    @Override
    public void close() {
        isShown = false;
        isClosed = true;
    }
}
