package allpaths.model;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.net.SocketException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;

// Bytes and characters from outside are inputs, and what is written to a socket is dropped.

/** Any bytes, and then an end. */
final class InputBytes extends InputStream {
    boolean hasEnded;
    /** How many more bytes {@code available} has said that there are. */
    private int promised;
    boolean isClosed;
    boolean isSocket;
    /** Standard input does not fail. */
    private boolean mayFail;
    /** Not null if the program already knows something about the data, which these bytes may contradict. */
    String guess;

    static InputBytes unreliable() {
        InputBytes bytes = new InputBytes();
        bytes.mayFail = true;
        return bytes;
    }

    /** The bytes behind a stream, if they come straight from outside. */
    static InputBytes behind(InputStream stream) {
        if (stream.getClass() == java.io.FileInputStream.class) {
            return behind(((java_io_FileInputStream) (Object) stream).bytes);
        }
        return stream instanceof InputBytes bytes ? bytes : null;
    }

    IOException failure(String message) {
        return Faults.reworded(isSocket ? new SocketException(message) : new IOException(message));
    }

    void requireOpen() throws IOException {
        if (isClosed) {
            throw failure("Stream closed");
        }
    }

    /** Takes all that was promised, since a character or a line may be any number of bytes. */
    boolean hasMore() throws IOException {
        requireOpen();
        if (mayFail && Engine.inputFailure("reading fails")) {
            throw failure("reading failed");
        }
        if (guess != null) {
            Doubts.guess(guess);
        }
        if (!hasEnded && promised == 0 && Engine.inputBoolean("the input ends")) {
            hasEnded = true;
        }
        promised = 0;
        return !hasEnded;
    }

    @Override
    public int read() throws IOException {
        int before = promised;
        if (!hasMore()) {
            return -1;
        }
        keepPromise(before, 1);
        return Engine.inputByte("read()");
    }

    private void keepPromise(int before, int taken) {
        if (before != 0 && before > taken) {
            promised = before - taken;
        }
    }

    @Override
    public int read(byte[] buffer, int start, int length) throws IOException {
        java.util.Objects.checkFromIndexSize(start, length, buffer.length);
        int before = promised;
        if (length == 0 || !hasMore()) {
            return length == 0 ? 0 : -1;
        }
        byte[] bytes = Engine.inputBytes("the bytes read");
        int count = bytes.length;
        Engine.assume(count > 0 & count <= length);
        Engine.copy(bytes, 0, buffer, start, count, 1);
        keepPromise(before, count);
        return count;
    }

    @Override
    public byte[] readAllBytes() throws IOException {
        int before = promised;
        if (!hasMore()) {
            return new byte[0];
        }
        byte[] rest = Engine.inputBytes("the bytes read");
        Engine.assume(rest.length >= Math.max(before, 1));
        hasEnded = true;
        return rest;
    }

    /** For a decoder that rejects what is not UTF-8. */
    void requireText() throws IOException {
        if (Engine.inputFailure("the bytes are not UTF-8")) {
            throw new java.nio.charset.MalformedInputException(1);
        }
    }

    @Override
    public int available() throws IOException {
        requireOpen();
        int count = hasEnded ? 0 : Engine.inputInt("available()") & Integer.MAX_VALUE;
        if (count > 0) {
            promised = count;
        } else {
            Engine.assume(promised == 0);
        }
        return count;
    }

    /** On a JVM, standard input is buffered. */
    @Override
    public boolean markSupported() {
        return !mayFail;
    }

    @Override
    public void reset() throws IOException {
        if (markSupported()) {
            throw Engine.unsupported("going back in standard input");
        }
        super.reset();
    }

    @Override
    public void close() {
        isClosed = true;
    }
}

/** Passes what it is given to a file or drops it, or fails. */
final class OutputBytes extends OutputStream {
    /** The two streams of a socket close together. */
    private final InputBytes twin;
    /** Null for a socket. */
    final OpenFile file;

    OutputBytes(InputBytes twin, OpenFile file) {
        this.twin = twin;
        this.file = file;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
        java.util.Objects.checkFromIndexSize(start, length, bytes.length);
        if (length == 0) {
            return;
        }
        twin.requireOpen();
        if (file != null) {
            file.write(bytes, start, length);
        } else if (Engine.inputFailure("writing fails")) {
            throw twin.failure("writing failed");
        }
    }

    @Override
    public void close() throws IOException {
        twin.close();
        if (file != null) {
            file.close();
        }
    }
}

/** Any bytes decode to some characters, so a reader of outside bytes takes its characters as inputs. */
final class sun_nio_cs_StreamDecoder {
    private InputStream in;
    private boolean closed;
    private Charset cs;
    private CharsetDecoder decoder;
    /** The JDK's decoder reads ahead, so it may hold characters after others have emptied or closed its stream. */
    boolean mayHoldMore;
    /** {@code ready} has said that it does. */
    private boolean holdsMore;
    /** The last character was the first of a surrogate pair. */
    private boolean isInPair;

    InputBytes source() {
        InputBytes bytes = closed || in == null ? null : InputBytes.behind(in);
        return bytes != null && givesAnyText() ? bytes : null;
    }

    /** A charset that lacks some characters gives any only in a summary. */
    private boolean givesAnyText() {
        return cs.name() == "UTF-8" ? decoder.malformedInputAction() != CodingErrorAction.IGNORE
                : decoder.malformedInputAction() == CodingErrorAction.REPLACE
                        && decoder.unmappableCharacterAction() == CodingErrorAction.REPLACE && Engine.summarises();
    }

    boolean hasMore(InputBytes bytes) throws IOException {
        if (holdsMore || (bytes.hasEnded || bytes.isClosed) && asksBuffer()) {
            holdsMore = false;
        } else {
            mayHoldMore = bytes.hasMore();
            if (mayHoldMore && decoder.malformedInputAction() == CodingErrorAction.REPORT) {
                bytes.requireText();
            }
        }
        Engine.assume(mayHoldMore | !isInPair);
        return mayHoldMore;
    }

    /** No decoder gives half of a surrogate pair. A search may, so that it need not split the path. */
    char decoded(char unit) {
        if (Engine.isConcreteRun() && !Engine.isCompetition()) {
            Engine.assume(Character.isLowSurrogate(unit) == isInPair);
            isInPair = Character.isHighSurrogate(unit);
        }
        return unit;
    }

    private boolean asksBuffer() {
        mayHoldMore = mayHoldMore && Engine.inputBoolean("the reader has read ahead");
        return mayHoldMore;
    }

    boolean implReady() {
        holdsMore = holdsMore || asksBuffer();
        return holdsMore || jdk_implReady();
    }

    private native boolean jdk_implReady();

    private int read0() throws IOException {
        InputBytes bytes = source();
        if (bytes == null) {
            return jdk_read0();
        }
        return hasMore(bytes) ? decoded(Engine.inputChar("read()")) : -1;
    }

    private native int jdk_read0() throws IOException;

    int implRead(char[] buffer, int start, int end) throws IOException {
        InputBytes bytes = source();
        if (bytes == null) {
            return jdk_implRead(buffer, start, end);
        }
        if (!hasMore(bytes)) {
            return -1;
        }
        // These two hide how many characters came at once, and are cheapest with one.
        Class<?> reader = Members.callerOutside(Reader.class, BufferedReader.class);
        if (reader == BufferedReader.class || reader == java.util.Scanner.class) {
            buffer[start] = decoded(Engine.inputChar("read()"));
            return 1;
        }
        String text = Engine.inputText("the characters read");
        Engine.assume(Engine.isBelow(text.length() - 1, end - start));
        Engine.copy(Text.bytes(text), 0, buffer, start, text.length(), 2);
        return text.length();
    }

    private native int jdk_implRead(char[] buffer, int start, int end) throws IOException;
}

final class java_io_InputStreamReader {
    sun_nio_cs_StreamDecoder sd;
}

final class java_io_BufferedReader {
    private Reader in;
    private int nChars;
    private int nextChar;
    private int markedChar;
    /** The JDK's buffer would have taken more from the decoder than was asked for. */
    private boolean mayHoldMore;

    /** A line from outside is one input, and not a loop over its characters. */
    public String readLine() throws IOException {
        sun_nio_cs_StreamDecoder decoder = nextChar >= nChars && markedChar < 0 ? decoder() : null;
        if (decoder == null) {
            return jdk_readLine();
        }
        mayHoldMore = decoder.hasMore(decoder.source());
        if (!mayHoldMore) {
            return null;
        }
        String line = Engine.inputLine("readLine()");
        Engine.assume(line.indexOf('\n') < 0 & line.indexOf('\r') < 0);
        return line;
    }

    private native String jdk_readLine() throws IOException;

    private void fill() throws IOException {
        sun_nio_cs_StreamDecoder decoder = decoder();
        jdk_fill();
        mayHoldMore = decoder != null && decoder.mayHoldMore;
    }

    private native void jdk_fill() throws IOException;

    /** Null unless the characters come straight from outside. */
    private sun_nio_cs_StreamDecoder decoder() {
        Class<?> type = in == null ? null : in.getClass();
        if (type != java.io.InputStreamReader.class && type != java.io.FileReader.class) {
            return null;
        }
        sun_nio_cs_StreamDecoder decoder = ((java_io_InputStreamReader) (Object) in).sd;
        InputBytes bytes = decoder.source();
        if (mayHoldMore && (bytes == null || bytes.hasEnded && !decoder.mayHoldMore)) {
            throw Engine.unsupported("a BufferedReader whose Reader something else has emptied or closed");
        }
        return bytes == null ? null : decoder;
    }
}

final class java_nio_charset_Charset {
    public static Charset defaultCharset() {
        return Charset.forName("UTF-8");
    }
}
