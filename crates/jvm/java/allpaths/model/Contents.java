package allpaths.model;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;

/** What a file holds, because the program has written it or has read it whole. */
final class Contents {
    // After so many writes the data is forgotten, so that a loop that writes can repeat its states.
    private static final int MOST_WRITES = 1024;
    private static final int MOST_WRITES_IN_SUMMARY = 4;

    /** Null if it is not known. Never written in place, since it may be a resource. */
    private byte[] bytes;
    private int writes;
    final boolean isInput;

    Contents(byte[] bytes, boolean isInput) {
        this.bytes = bytes;
        this.isInput = isInput;
    }

    boolean isKept() {
        return bytes != null;
    }

    void forget() {
        bytes = null;
        writes = 0;
    }

    byte[] bytes() {
        return bytes;
    }

    void resize(long size) {
        if (size >= Text.LONGEST) {
            throw Engine.unsupported("a file of 2^30 bytes or more");
        }
        byte[] resized = Engine.newBytes((int) size);
        Engine.copy(bytes, 0, resized, 0, Math.min(bytes.length, (int) size), 1);
        bytes = resized;
    }

    void write(long position, byte[] data, int start, int length) {
        boolean isVague = !Engine.isKnown(length) || !Engine.isKnown(position);
        if (Engine.summarises() ? isVague || ++writes > MOST_WRITES_IN_SUMMARY : ++writes > MOST_WRITES) {
            forget();
            return;
        }
        resize(Math.max(bytes.length, Math.min(position, Text.LONGEST) + length));
        Engine.copy(data, start, bytes, (int) position, length, 1);
    }
}

/** A file that is open, with a position in its contents. */
final class OpenFile extends InputStream {
    private final FileFacts facts;
    private final Contents contents;
    final boolean canRead;
    final boolean canWrite;
    private final boolean appends;
    private long position;
    /** Whether data that is not kept has been seen or written before, so that a new input may contradict it. */
    private boolean isSeen;
    boolean isClosed;
    private FileChannel channel;

    OpenFile(FileFacts facts, Contents contents, boolean canRead, boolean canWrite, boolean appends) {
        this.facts = facts;
        this.contents = contents;
        this.canRead = canRead;
        this.canWrite = canWrite;
        this.appends = appends;
        isSeen = facts.wasOpened;
    }

    private void require(boolean isAllowed) throws IOException {
        if (isClosed || !isAllowed) {
            throw Faults.reworded(new IOException(isClosed ? "Stream Closed" : "Bad file descriptor"));
        }
    }

    long size() throws IOException {
        require(true);
        return isKept() ? contents.bytes().length : facts.length();
    }

    private boolean isKept() {
        if (facts.isStale()) {
            contents.forget();
        }
        return contents.isKept();
    }

    long position() throws IOException {
        require(true);
        if (!appends && !canRead && !isKept()) {
            throw Engine.unsupported("the position in a file that is only written, and whose contents are not kept");
        }
        return appends ? size() : position;
    }

    void seek(long to) throws IOException {
        require(to >= 0);
        isSeen |= to < position;
        position = to;
    }

    void resize(long size) throws IOException {
        beginWrite(size >= 0);
        if (isKept()) {
            contents.resize(size);
        }
        position = Math.min(position, size);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] buffer, int start, int length) throws IOException {
        java.util.Objects.checkFromIndexSize(start, length, buffer.length);
        if (length == 0) {
            return 0;
        }
        require(canRead);
        if (!facts.isFixed && Engine.inputFailure("reading fails")) {
            throw Faults.reworded(new IOException("reading failed"));
        }
        int count = (int) Math.min(length, Math.max(size() - position, 0));
        if (count == 0) {
            return -1;
        }
        if (isKept()) {
            Engine.copy(contents.bytes(), (int) position, buffer, start, count, 1);
        } else {
            Engine.copy(anyData(count), 0, buffer, start, count, 1);
        }
        position += count;
        return count;
    }

    private byte[] anyData(int count) {
        if (isSeen) {
            Doubts.guess(FileFacts.CONTENTS);
        }
        facts.wasOpened = true;
        byte[] data = Engine.newBytes(count);
        Engine.fillWithInput("the bytes read", data);
        return data;
    }

    @Override
    public byte[] readAllBytes() throws IOException {
        byte[] rest = new byte[available()];
        read(rest, 0, rest.length);
        return rest;
    }

    @Override
    public int available() throws IOException {
        return (int) Math.min(Math.max(size() - position, 0), Integer.MAX_VALUE);
    }

    @Override
    public long skip(long count) throws IOException {
        seek(position + count);
        return count;
    }

    void write(byte[] data, int start, int length) throws IOException {
        beginWrite(true);
        if (isKept()) {
            contents.write(position(), data, start, length);
        }
        // A loop that only writes can then repeat its states.
        position = canRead || isKept() ? position + length : 0;
    }

    private void beginWrite(boolean isValid) throws IOException {
        require(canWrite && isValid);
        facts.writeThrough(contents);
        isSeen = true;
        if (Engine.inputFailure("writing fails")) {
            // Any part of the data may have been written.
            contents.forget();
            throw Faults.reworded(new IOException("writing failed"));
        }
    }

    FileChannel channel() throws IOException {
        channel = channel == null ? new OpenChannel(this) : channel;
        if (isClosed) {
            channel.close();
        }
        return channel;
    }

    @Override
    public void close() throws IOException {
        isClosed = true;
        if (channel != null) {
            channel.close();
        }
    }
}

final class OpenChannel extends FileChannel {
    private final OpenFile file;

    OpenChannel(OpenFile file) {
        this.file = file;
    }

    private OpenFile open() throws IOException {
        if (!isOpen()) {
            throw new ClosedChannelException();
        }
        return file;
    }

    private void require(boolean reads) throws IOException {
        if (reads ? !open().canRead : !open().canWrite) {
            throw reads ? new NonReadableChannelException() : new NonWritableChannelException();
        }
        if (Thread.currentThread().isInterrupted()) {
            throw Engine.unsupported("using a channel in a thread that is interrupted");
        }
    }

    private static long notNegative(long number) {
        if (number < 0) {
            throw Faults.reworded(new IllegalArgumentException("Negative position or size"));
        }
        return number;
    }

    @Override
    public int read(ByteBuffer buffer) throws IOException {
        require(true);
        if (buffer.isReadOnly()) {
            throw new IllegalArgumentException("Read-only buffer");
        }
        int count = file.read(buffer.array(), buffer.arrayOffset() + buffer.position(), buffer.remaining());
        buffer.position(buffer.position() + Math.max(count, 0));
        return count;
    }

    @Override
    public int write(ByteBuffer buffer) throws IOException {
        require(false);
        byte[] data = new byte[buffer.remaining()];
        buffer.get(data);
        file.write(data, 0, data.length);
        return data.length;
    }

    @Override
    public int read(ByteBuffer buffer, long at) throws IOException {
        long before = position();
        try {
            return position(at).read(buffer);
        } finally {
            file.seek(before);
        }
    }

    @Override
    public int write(ByteBuffer buffer, long at) throws IOException {
        long before = position();
        try {
            return position(at).write(buffer);
        } finally {
            file.seek(before);
        }
    }

    @Override
    public long position() throws IOException {
        return open().position();
    }

    @Override
    public FileChannel position(long at) throws IOException {
        open().seek(notNegative(at));
        return this;
    }

    @Override
    public long size() throws IOException {
        return open().size();
    }

    @Override
    public FileChannel truncate(long size) throws IOException {
        long kept = Math.min(size(), notNegative(size));
        long at = Math.min(position(), size);
        require(false);
        file.resize(kept);
        return position(at);
    }

    @Override
    public void force(boolean includesMetadata) throws IOException {
        open();
        if (Engine.inputFailure("writing fails")) {
            throw Faults.reworded(new IOException("writing failed"));
        }
    }

    @Override
    protected void implCloseChannel() {
        file.isClosed = true;
    }

    private static Error beyondTheModel() {
        return Engine.unsupported("a channel's transfers, locks, mappings and arrays of buffers");
    }

    @Override
    public long read(ByteBuffer[] buffers, int start, int count) {
        throw beyondTheModel();
    }

    @Override
    public long write(ByteBuffer[] buffers, int start, int count) {
        throw beyondTheModel();
    }

    @Override
    public long transferTo(long at, long count, WritableByteChannel target) {
        throw beyondTheModel();
    }

    @Override
    public long transferFrom(ReadableByteChannel source, long at, long count) {
        throw beyondTheModel();
    }

    @Override
    public MappedByteBuffer map(MapMode mode, long at, long size) {
        throw beyondTheModel();
    }

    @Override
    public FileLock lock(long at, long size, boolean isShared) {
        throw beyondTheModel();
    }

    @Override
    public FileLock tryLock(long at, long size, boolean isShared) {
        throw beyondTheModel();
    }
}

final class java_io_RandomAccessFile {
    private OpenFile file;
    /** Newer JDKs gather the bytes of a number here. */
    private final byte[] buffer = new byte[Long.BYTES];

    public java_io_RandomAccessFile(java.io.File name, String mode) throws java.io.FileNotFoundException {
        if (!java.util.List.of("r", "rw", "rws", "rwd").contains(mode)) {
            throw Faults.reworded(new IllegalArgumentException("Illegal mode"));
        }
        FileFacts facts = FileFacts.of(name);
        boolean writes = !mode.equals("r");
        facts.open(true, writes);
        file = new OpenFile(facts, facts.contentsIfKept(), true, writes, false);
    }

    private int read0() throws IOException {
        return file.read();
    }

    private int readBytes(byte[] buffer, int start, int length) throws IOException {
        return file.read(buffer, start, length);
    }

    public void write(int value) throws IOException {
        writeBytes(new byte[] {(byte) value}, 0, 1);
    }

    private void writeBytes(byte[] data, int start, int length) throws IOException {
        java.util.Objects.checkFromIndexSize(start, length, data.length);
        if (length > 0) {
            file.write(data, start, length);
        }
    }

    public long getFilePointer() throws IOException {
        return file.position();
    }

    public void seek(long to) throws IOException {
        file.seek(to);
    }

    public long length() throws IOException {
        return file.size();
    }

    public void setLength(long size) throws IOException {
        file.resize(size);
    }

    public final FileChannel getChannel() throws IOException {
        return file.channel();
    }

    public void close() throws IOException {
        file.close();
    }

    public final java.io.FileDescriptor getFD() {
        throw Engine.unsupported("file descriptors");
    }
}
