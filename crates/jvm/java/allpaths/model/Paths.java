package allpaths.model;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** {@code java.nio.file}. Paths are the JDK's own, and what they lead to is in {@code FileFacts}. */
final class Paths {
    private Paths() {}

    static boolean isLocal(Path path) {
        return (Object) path instanceof sun_nio_fs_UnixPath;
    }

    static FileFacts facts(Path path) {
        if (!isLocal(java.util.Objects.requireNonNull(path))) {
            throw new java.nio.file.ProviderMismatchException();
        }
        return ((sun_nio_fs_UnixPath) (Object) path).facts();
    }

    /** Links are not modelled, and the program's own files are none. */
    static FileFacts facts(Path path, LinkOption[] options) {
        FileFacts facts = facts(path);
        if (options.length > 0 && !facts.isOwn) {
            throw Engine.unsupported("asking whether a file is a symbolic link");
        }
        return facts;
    }

    /** Why an operation on this file has failed. */
    static IOException refusal(FileFacts facts) {
        if (facts.isOwn ? facts.exists() : Engine.inputFailure("the error is not a missing file or permission")) {
            return Faults.reworded(new FileSystemException(facts.path, null, "Input/output error"));
        }
        if (facts.exists() || !facts.isOwn && Engine.inputFailure("a folder on the way is closed")) {
            return new AccessDeniedException(facts.path);
        }
        return new NoSuchFileException(facts.path);
    }

    /** Why a file could not be made. */
    static IOException refusalToMake(FileFacts facts) {
        boolean isPlain = !facts.isOwn || !facts.hasParent();
        return isPlain ? refusal(facts) : Faults.reworded(new FileSystemException(facts.path, null, "No space left"));
    }

    static OpenFile open(Path path, Collection<? extends OpenOption> options) throws IOException {
        FileFacts facts = facts(path);
        for (OpenOption option : options) {
            if (!(option instanceof StandardOpenOption) || option == StandardOpenOption.DELETE_ON_CLOSE) {
                throw Engine.unsupported("opening a file with " + option.toString());
            }
        }
        boolean appends = options.contains(StandardOpenOption.APPEND);
        boolean writes = appends || options.contains(StandardOpenOption.WRITE);
        boolean reads = !writes || options.contains(StandardOpenOption.READ);
        boolean truncates = writes && options.contains(StandardOpenOption.TRUNCATE_EXISTING);
        if (appends && (reads || truncates)) {
            String clash = reads ? "READ + APPEND" : "APPEND + TRUNCATE_EXISTING";
            throw new IllegalArgumentException(clash + " not allowed");
        }
        boolean mustBeNew = writes && options.contains(StandardOpenOption.CREATE_NEW);
        if (mustBeNew && facts.exists()) {
            throw new FileAlreadyExistsException(facts.path);
        }
        if (writes && !mustBeNew && !options.contains(StandardOpenOption.CREATE) && !facts.exists()) {
            throw refusal(facts);
        }
        try {
            facts.open(reads, writes);
        } catch (FileNotFoundException failure) {
            throw writes ? refusalToMake(facts) : refusal(facts);
        }
        Contents contents = truncates ? facts.truncate() : facts.contentsIfKept();
        return new OpenFile(facts, contents, reads, writes, appends);
    }

    static InputStream read(Path path) throws IOException {
        FileFacts facts = facts(path);
        try {
            return facts.openToRead();
        } catch (FileNotFoundException failure) {
            throw refusal(facts);
        }
    }

    /** What {@code copy} and {@code move} do before they make the target. False if it is the source. */
    static boolean clearTarget(Path source, Path target, CopyOption[] options) throws IOException {
        FileFacts from = facts(source);
        if (!from.exists()) {
            throw refusal(from);
        }
        if (from == facts(target)) {
            return false;
        }
        if (!from.ask(FileFacts.IS_FILE)) {
            throw Engine.unsupported("copying or moving what is not a regular file");
        }
        List<CopyOption> given = List.of(options);
        if (given.contains(StandardCopyOption.REPLACE_EXISTING) || given.contains(StandardCopyOption.ATOMIC_MOVE)) {
            Files.deleteIfExists(target);
        }
        return true;
    }
}

final class java_nio_file_FileSystems {
    public static FileSystem getDefault() {
        return sun_nio_fs_DefaultFileSystemProvider.theFileSystem();
    }
}

final class sun_nio_fs_DefaultFileSystemProvider {
    static native FileSystem theFileSystem();
}

final class sun_nio_fs_UnixFileSystem {
    sun_nio_fs_UnixFileSystemProvider provider;
    sun_nio_fs_UnixPath rootDirectory;

    /** The working folder is an input, so it is read only when a path is made absolute. */
    byte[] defaultDirectory() {
        byte[] bytes = System.getProperty("user.dir").getBytes(StandardCharsets.UTF_8);
        // A JVM does not start in a folder whose path is longer than PATH_MAX.
        Engine.assume(bytes.length > 0 && bytes.length <= 4096 && bytes[0] == '/');
        return bytes;
    }

    public final Path getPath(String first, String[] more) {
        if (more.length > 0 || !Text.summarises(first.length())) {
            return jdk_getPath(first, more);
        }
        if (((java_lang_String) (Object) first).role != Text.NAME && Engine.anyBoolean()) {
            throw new InvalidPathException(first, "Nul character not allowed");
        }
        sun_nio_fs_UnixPath path = new sun_nio_fs_UnixPath(this, Engine.anyBytes(Text.anyIn(0, Integer.MAX_VALUE)));
        path.stringValue = Text.standIn(0, first.length());
        return (Path) (Object) path;
    }

    private native Path jdk_getPath(String first, String[] more);
}

final class sun_nio_fs_UnixPath {
    String stringValue;
    private File file;

    /** Only declares the JDK's constructor. */
    sun_nio_fs_UnixPath(sun_nio_fs_UnixFileSystem system, byte[] bytes) {}

    FileFacts facts() {
        String text = jdk_toString();
        if (file == null) {
            // To this API, the empty path is the working folder.
            file = new File(Text.isSurely(text.isEmpty()) ? "." : text);
        }
        return FileFacts.of(file);
    }

    public String toString() {
        return TemporaryFiles.reveal(jdk_toString());
    }

    private native String jdk_toString();

    public URI toUri() {
        return URI.create("file://" + ((Path) (Object) this).toFile().toURI().getRawPath());
    }

    public Path toRealPath(LinkOption[] options) {
        // The JDK resolves its own files only to tell whether it has read them before.
        if (facts().isFixed && !Engine.isUsers(Engine.caller(0))) {
            return (Path) (Object) this;
        }
        throw Engine.unsupported("the canonical form of a path");
    }
}

final class sun_nio_fs_UnixFileSystemProvider {
    private sun_nio_fs_UnixFileSystem theFileSystem;

    public sun_nio_fs_UnixFileSystemProvider() {
        theFileSystem = (sun_nio_fs_UnixFileSystem) Engine.allocate(Engine.findClass("Lsun/nio/fs/LinuxFileSystem;"));
        theFileSystem.provider = this;
        theFileSystem.rootDirectory = new sun_nio_fs_UnixPath(theFileSystem, new byte[] {'/'});
    }

    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>[] attributes)
            throws IOException {
        if (attributes.length > 0) {
            throw Engine.unsupported("the permissions of a file");
        }
        return Paths.open(path, options).channel();
    }

    public SeekableByteChannel newByteChannel(Path path, Set<? extends OpenOption> options,
            FileAttribute<?>[] attributes) throws IOException {
        return newFileChannel(path, options, attributes);
    }

    public InputStream newInputStream(Path path, OpenOption[] options) throws IOException {
        for (OpenOption option : options) {
            if (option != StandardOpenOption.READ) {
                throw Engine.unsupported("reading a file with " + option.toString());
            }
        }
        return Paths.read(path);
    }

    public OutputStream newOutputStream(Path path, OpenOption[] options) throws IOException {
        List<OpenOption> all = new ArrayList<>(Arrays.asList(options));
        if (all.contains(StandardOpenOption.READ)) {
            throw new IllegalArgumentException("READ not allowed");
        }
        if (all.isEmpty()) {
            all.addAll(List.of(StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING));
        }
        all.add(StandardOpenOption.WRITE);
        return new OutputBytes(new InputBytes(), Paths.open(path, all));
    }

    public void checkAccess(Path path, AccessMode[] modes) throws IOException {
        FileFacts facts = Paths.facts(path);
        boolean isAllowed = facts.exists();
        for (AccessMode mode : modes) {
            if (mode == AccessMode.EXECUTE) {
                throw Engine.unsupported("asking whether a file can be executed");
            }
            isAllowed = isAllowed && facts.ask(mode == AccessMode.READ ? FileFacts.CAN_READ : FileFacts.CAN_WRITE);
        }
        if (!isAllowed) {
            throw Paths.refusal(facts);
        }
    }

    public BasicFileAttributes readAttributes(Path path, Class<?> kind, LinkOption[] options) throws IOException {
        if (kind != BasicFileAttributes.class) {
            throw Engine.unsupported("the attributes of a file beyond the basic ones");
        }
        FileFacts facts = Paths.facts(path, options);
        if (!facts.exists()) {
            throw Paths.refusal(facts);
        }
        return new Status(facts.ask(FileFacts.IS_FILE), facts.ask(FileFacts.IS_DIRECTORY), facts.length(),
                FileTime.fromMillis(facts.lastModified()));
    }

    public void createDirectory(Path path, FileAttribute<?>[] attributes) throws IOException {
        FileFacts facts = Paths.facts(path);
        if (attributes.length > 0) {
            throw Engine.unsupported("the permissions of a file");
        }
        if (facts.exists()) {
            throw new FileAlreadyExistsException(facts.path);
        }
        if (!facts.hasParent() || Engine.inputFailure("making the folder fails")) {
            throw Paths.refusalToMake(facts);
        }
        facts.becomeDirectory();
    }

    boolean implDelete(Path path, boolean mustExist) throws IOException {
        FileFacts facts = Paths.facts(path);
        if (!facts.exists()) {
            IOException refusal = Paths.refusal(facts);
            if (mustExist || !(refusal instanceof NoSuchFileException)) {
                throw refusal;
            }
            return false;
        }
        if (!facts.entries().isEmpty()) {
            throw new DirectoryNotEmptyException(facts.path);
        }
        if (Engine.inputFailure("deleting fails")) {
            boolean isFull = !facts.isOwn && facts.ask(FileFacts.IS_DIRECTORY) && Engine.inputBoolean("it has files");
            throw isFull ? new DirectoryNotEmptyException(facts.path) : Paths.refusal(facts);
        }
        facts.disappear();
        return true;
    }

    public void copy(Path source, Path target, CopyOption[] options) throws IOException {
        if (Paths.clearTarget(source, target, options)) {
            Files.write(target, Files.readAllBytes(source), StandardOpenOption.CREATE_NEW);
        }
    }

    public void move(Path source, Path target, CopyOption[] options) throws IOException {
        if (Paths.clearTarget(source, target, options)) {
            FileFacts to = Paths.facts(target);
            if (to.exists()) {
                throw new FileAlreadyExistsException(to.path);
            }
            if (!Paths.facts(source).moveTo(to)) {
                throw Paths.refusalToMake(to);
            }
        }
    }

    public DirectoryStream<Path> newDirectoryStream(Path folder, DirectoryStream.Filter<Path> filter)
            throws IOException {
        FileFacts facts = Paths.facts(folder);
        if (!facts.ask(FileFacts.IS_DIRECTORY)) {
            throw facts.exists() ? new NotDirectoryException(facts.path) : Paths.refusal(facts);
        }
        List<Path> accepted = new ArrayList<>();
        for (String name : facts.list()) {
            if (filter.accept(folder.resolve(name))) {
                accepted.add(folder.resolve(name));
            }
        }
        return new Listing(accepted);
    }
}

final class Listing implements DirectoryStream<Path> {
    private List<Path> entries;

    Listing(List<Path> entries) {
        this.entries = List.copyOf(entries);
    }

    @Override
    public Iterator<Path> iterator() {
        if (entries == null) {
            throw Faults.reworded(new IllegalStateException("the stream is closed or has been used"));
        }
        Iterator<Path> iterator = entries.iterator();
        close();
        return iterator;
    }

    @Override
    public void close() {
        entries = null;
    }
}

record Status(boolean isRegularFile, boolean isDirectory, long size, FileTime lastModifiedTime)
        implements BasicFileAttributes {
    @Override
    public boolean isSymbolicLink() {
        return false;
    }

    @Override
    public boolean isOther() {
        return !isRegularFile && !isDirectory;
    }

    @Override
    public FileTime lastAccessTime() {
        throw Engine.unsupported("when a file was made or last read");
    }

    @Override
    public FileTime creationTime() {
        return lastAccessTime();
    }

    /** A walk through folders only keeps it, unless it follows links. */
    @Override
    public Object fileKey() {
        if (Engine.isUsers(Engine.caller(0))) {
            throw Engine.unsupported("the key of a file");
        }
        return null;
    }
}

/** The questions that each JDK puts to the provider in its own way, and whole files without a loop over their parts. */
final class java_nio_file_Files {
    public static boolean exists(Path path, LinkOption[] options) {
        return Paths.isLocal(path) ? Paths.facts(path, options).exists() : jdk_exists(path, options);
    }

    private static native boolean jdk_exists(Path path, LinkOption[] options);

    public static boolean isDirectory(Path path, LinkOption[] options) {
        return Paths.isLocal(path) ? Paths.facts(path, options).ask(FileFacts.IS_DIRECTORY)
                : jdk_isDirectory(path, options);
    }

    private static native boolean jdk_isDirectory(Path path, LinkOption[] options);

    public static boolean isRegularFile(Path path, LinkOption[] options) {
        return Paths.isLocal(path) ? Paths.facts(path, options).ask(FileFacts.IS_FILE)
                : jdk_isRegularFile(path, options);
    }

    private static native boolean jdk_isRegularFile(Path path, LinkOption[] options);

    public static boolean isReadable(Path path) {
        return Paths.isLocal(path) ? Paths.facts(path).ask(FileFacts.CAN_READ) : jdk_isReadable(path);
    }

    private static native boolean jdk_isReadable(Path path);

    public static boolean isWritable(Path path) {
        return Paths.isLocal(path) ? Paths.facts(path).ask(FileFacts.CAN_WRITE) : jdk_isWritable(path);
    }

    private static native boolean jdk_isWritable(Path path);

    public static Path createDirectories(Path folder, FileAttribute<?>[] attributes) throws IOException {
        if (!Paths.isLocal(folder)) {
            return jdk_createDirectories(folder, attributes);
        }
        FileFacts facts = Paths.facts(folder);
        if (!facts.ask(FileFacts.IS_DIRECTORY)) {
            if (!facts.hasParent()) {
                createDirectories(folder.getParent(), attributes);
            }
            Files.createDirectory(folder, attributes);
        }
        return folder;
    }

    private static native Path jdk_createDirectories(Path folder, FileAttribute<?>[] attributes) throws IOException;

    public static byte[] readAllBytes(Path path) throws IOException {
        if (!Paths.isLocal(path)) {
            return jdk_readAllBytes(path);
        }
        Paths.open(path, List.of());
        FileFacts facts = Paths.facts(path);
        return new OpenFile(facts, facts.contents(), true, false, false).readAllBytes();
    }

    private static native byte[] jdk_readAllBytes(Path path) throws IOException;

    public static String readString(Path path, Charset charset) throws IOException {
        if (!Paths.isLocal(path) || charset != StandardCharsets.UTF_8 || Paths.facts(path).contentsIfKept().isKept()) {
            return jdk_readString(path, charset);
        }
        InputBytes bytes = (InputBytes) Paths.read(path);
        if (!bytes.hasMore()) {
            return "";
        }
        bytes.requireText();
        return Engine.inputText("the text of the file");
    }

    private static native String jdk_readString(Path path, Charset charset) throws IOException;

    public static Stream<String> lines(Path path, Charset charset) throws IOException {
        return createBufferedReaderLinesStream(Files.newBufferedReader(path, charset));
    }

    private static native Stream<String> createBufferedReaderLinesStream(BufferedReader reader);

    public static Path write(Path path, byte[] bytes, OpenOption[] options) throws IOException {
        java.util.Objects.requireNonNull(bytes);
        try (OutputStream out = Files.newOutputStream(path, options)) {
            out.write(bytes);
        }
        return path;
    }
}

final class java_nio_file_TempFileHelper {
    private static Path create(Path folder, String prefix, String suffix, boolean isFolder,
            FileAttribute<?>[] attributes) throws IOException {
        String name = TemporaryFiles.name(prefix == null ? "" : prefix, isFolder ? "" : suffix);
        if (name.contains("/")) {
            throw Faults.reworded(new IllegalArgumentException("Invalid prefix or suffix"));
        }
        Path path = (folder == null ? Path.of(TemporaryFiles.FOLDER) : folder).resolve(name);
        Paths.facts(path).expectNew();
        return isFolder ? Files.createDirectory(path, attributes) : Files.createFile(path, attributes);
    }
}

/** A temporary file's name has random digits. Fixed ones stand for them until the program looks at the name. */
final class TemporaryFiles {
    static final String FOLDER = "/tmp";
    private static final String DIGITS = "52836149073";

    private static int made;

    private TemporaryFiles() {}

    static String name(String prefix, String suffix) {
        return prefix + DIGITS + made++ + (suffix == null ? ".tmp" : suffix);
    }

    static String reveal(String path) {
        if (made == 0 || path == null || Text.isKnown(path) && !path.contains(DIGITS)) {
            return path;
        }
        String caller = Engine.caller(0).getPackageName();
        if (caller.equals("java.io") || caller.startsWith("java.nio") || caller.startsWith("sun.nio")) {
            return path;
        }
        return Doubts.coversEveryCaseOf("the random name of a temporary file") ? Text.standIn(1, 4096) : path;
    }
}
