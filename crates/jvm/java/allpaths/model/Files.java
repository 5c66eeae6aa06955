package allpaths.model;

import java.io.File;
import java.io.IOException;

/** Asks {@code FileFacts}. */
final class java_io_File {
    String path;
    /** Only where the path is summarised, and so cannot be compared with others. */
    FileFacts facts;

    public boolean exists() {
        return FileFacts.of(this).exists();
    }

    public boolean isFile() {
        return FileFacts.of(this).ask(FileFacts.IS_FILE);
    }

    public boolean isDirectory() {
        return FileFacts.of(this).ask(FileFacts.IS_DIRECTORY);
    }

    public boolean canRead() {
        return FileFacts.of(this).ask(FileFacts.CAN_READ);
    }

    public boolean canWrite() {
        return FileFacts.of(this).ask(FileFacts.CAN_WRITE);
    }

    public boolean delete() {
        return FileFacts.of(this).delete();
    }

    public boolean mkdir() {
        FileFacts facts = FileFacts.of(this);
        return facts.hasParent() && facts.makeDirectory();
    }

    public boolean mkdirs() {
        return FileFacts.of(this).makeDirectory();
    }

    public boolean createNewFile() throws IOException {
        return FileFacts.of(this).makeFile();
    }

    public long length() {
        return FileFacts.of(this).length();
    }

    public long lastModified() {
        return FileFacts.of(this).lastModified();
    }

    /** Nothing of the program runs after that. */
    public void deleteOnExit() {}

    public static File createTempFile(String prefix, String suffix, File folder) throws IOException {
        if (prefix.length() < 3) {
            throw Faults.reworded(new IllegalArgumentException("Prefix string too short"));
        }
        String name = TemporaryFiles.name(new File(prefix).getName(), suffix);
        if (name.contains("/")) {
            throw Faults.reworded(new IOException("Unable to create temporary file"));
        }
        File file = new File(folder == null ? new File(TemporaryFiles.FOLDER) : folder, name);
        FileFacts.of(file).expectNew();
        file.createNewFile();
        return file;
    }

    public String getPath() {
        return TemporaryFiles.reveal(path);
    }

    public String toString() {
        return TemporaryFiles.reveal(jdk_toString());
    }

    private native String jdk_toString();

    public String getName() {
        return TemporaryFiles.reveal(jdk_getName());
    }

    private native String jdk_getName();

    public String getParent() {
        return TemporaryFiles.reveal(jdk_getParent());
    }

    private native String jdk_getParent();

    public String getAbsolutePath() {
        return TemporaryFiles.reveal(jdk_getAbsolutePath());
    }

    private native String jdk_getAbsolutePath();
}
