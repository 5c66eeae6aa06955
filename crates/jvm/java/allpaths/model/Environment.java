package allpaths.model;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketException;
import java.nio.channels.FileChannel;

// Files and sockets: every answer is an input, and nothing reaches the real machine.

final class java_io_FileInputStream {
    InputStream bytes;

    public java_io_FileInputStream(File file) throws FileNotFoundException {
        bytes = FileFacts.of(file).openToRead();
    }

    private int read0() throws IOException {
        return bytes.read();
    }

    private int readBytes(byte[] buffer, int start, int length) throws IOException {
        return bytes.read(buffer, start, length);
    }

    public byte[] readAllBytes() throws IOException {
        return inBulk().readAllBytes();
    }

    public byte[] readNBytes(int count) throws IOException {
        return inBulk().readNBytes(count);
    }

    public long transferTo(OutputStream out) throws IOException {
        return inBulk().transferTo(out);
    }

    /** A subclass may have a {@code read} of its own. */
    private InputStream inBulk() {
        return Engine.classOf(this) == java.io.FileInputStream.class ? bytes : new Reads((InputStream) (Object) this);
    }

    public long skip(long count) throws IOException {
        return withPosition().skip(count);
    }

    private int available0() throws IOException {
        return bytes.available();
    }

    public FileChannel getChannel() throws IOException {
        return withPosition().channel();
    }

    private OpenFile withPosition() {
        if (bytes instanceof OpenFile file) {
            return file;
        }
        throw Engine.unsupported("the position of a stream in a file that the program has not written");
    }

    public void close() throws IOException {
        bytes.close();
    }

    public final FileDescriptor getFD() {
        throw Engine.unsupported("file descriptors");
    }
}

/** Does all its work through the two plain {@code read} methods of another stream. */
final class Reads extends java.io.FilterInputStream {
    Reads(InputStream source) {
        super(source);
    }
}

final class java_io_FileOutputStream {
    private OutputBytes written;

    public java_io_FileOutputStream(File file, boolean appends) throws FileNotFoundException {
        FileFacts facts = FileFacts.of(file);
        facts.open(false, true);
        Contents contents = appends ? facts.contentsIfKept() : facts.truncate();
        written = new OutputBytes(new InputBytes(), new OpenFile(facts, contents, false, true, appends));
    }

    public void write(int value) throws IOException {
        written.write(value);
    }

    public void write(byte[] bytes) throws IOException {
        written.write(bytes);
    }

    public void write(byte[] bytes, int start, int length) throws IOException {
        written.write(bytes, start, length);
    }

    public FileChannel getChannel() throws IOException {
        return written.file.channel();
    }

    public void close() throws IOException {
        written.close();
    }

    public final FileDescriptor getFD() {
        throw Engine.unsupported("file descriptors");
    }
}

final class java_io_FileSystem {}

final class java_io_DefaultFileSystem {
    public static java_io_FileSystem getFileSystem() {
        return (java_io_FileSystem) Engine.allocate(Engine.findClass("Ljava/io/UnixFileSystem;"));
    }
}

/** Paths are as on Unix. */
final class java_io_UnixFileSystem {
    public char getSeparator() {
        return '/';
    }

    public char getPathSeparator() {
        return ':';
    }

    public String normalize(String path) {
        return Text.summarises(path.length()) ? Text.standIn(0, path.length()) : jdk_normalize(path);
    }

    private native String jdk_normalize(String path);

    public String resolve(File file) {
        return file.isAbsolute() ? file.getPath() : new File(System.getProperty("user.dir"), file.getPath()).getPath();
    }

    public String[] list(File folder) {
        FileFacts facts = FileFacts.of(folder);
        return facts.ask(FileFacts.IS_DIRECTORY) ? facts.list().toArray(new String[0]) : null;
    }

    public boolean rename(File source, File target) {
        FileFacts from = FileFacts.of(source);
        FileFacts to = FileFacts.of(target);
        if (from.exists() && !from.ask(FileFacts.IS_FILE)) {
            throw Engine.unsupported("renaming what is not a regular file");
        }
        return from.exists() && (from == to || !to.ask(FileFacts.IS_DIRECTORY) && from.moveTo(to));
    }

    public String canonicalize(String path) {
        throw Engine.unsupported("the canonical form of a path");
    }
}

final class java_net_Socket {
    private InputBytes received;
    private boolean isShut;

    public java_net_Socket(String host, int port) throws IOException {
        if (port < 0 | port > 0xFFFF) {
            throw new IllegalArgumentException("port out of range:" + port);
        }
        if (Engine.inputFailure("connecting fails")) {
            throw Faults.reworded(failureToConnect(host));
        }
        received = InputBytes.unreliable();
        received.isSocket = true;
    }

    private static IOException failureToConnect(String host) {
        if (Engine.inputBoolean("the host is unknown")) {
            return new java.net.UnknownHostException(host);
        }
        if (!Engine.inputBoolean("the host cannot be reached")) {
            return new java.net.ConnectException("Connection refused");
        }
        return Engine.inputBoolean("there is no route") ? new java.net.NoRouteToHostException("No route to host")
                : new SocketException("Network is unreachable");
    }

    public InputStream getInputStream() throws IOException {
        if (isClosed()) {
            throw new SocketException("Socket is closed");
        }
        if (received == null) {
            getImpl();
        }
        return received;
    }

    public OutputStream getOutputStream() throws IOException {
        return new OutputBytes((InputBytes) getInputStream(), null);
    }

    public boolean isClosed() {
        return isShut || received != null && received.isClosed;
    }

    public void close() {
        isShut = true;
        if (received != null) {
            received.close();
        }
    }

    public boolean isConnected() {
        return received != null;
    }

    java.net.SocketImpl getImpl() {
        throw Engine.unsupported("a socket beyond `new Socket(host, port)` and its streams");
    }
}
