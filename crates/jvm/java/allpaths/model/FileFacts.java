package allpaths.model;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** What a program learns about one path is an input, and stays true until the program itself changes it. */
final class FileFacts {
    static final int EXISTS = 1;
    static final int IS_FILE = 2;
    static final int IS_DIRECTORY = 4;
    static final int CAN_READ = 8;
    static final int CAN_WRITE = 16;
    private static final int ALL = 31;
    /** Older paths are forgotten, so that a loop over ever new names can repeat its states. */
    private static final int MOST_PATHS = 16;
    static final String CONTENTS = "a file to hold other data than the program wrote, read or measured before";

    private static FileFacts newest;
    /** A new object whenever a file may have changed. Null until a path is summarised. */
    private static Object currentEra;

    private FileFacts older;
    final String path;
    /** It is the JDK's or a resource, so it is known and cannot change. */
    boolean isFixed;
    /** The program has made it or its folder, so no other path leads to it. */
    boolean isOwn;
    /** It is a folder, and everything in it has facts. */
    private boolean isListed;
    private Contents contents;
    /** For a summarised path: when its facts were true. */
    private Object era;
    /** The questions that were answered with yes, and with no. */
    private int holds;
    private int fails;
    private boolean hasLength;
    private long length;
    private boolean hasTime;
    private long time;
    /** If the contents are not kept, a second look at them may contradict the first. */
    boolean wasOpened;

    private FileFacts(String path) {
        this.path = path;
    }

    static FileFacts of(Object given) {
        java_io_File file = (java_io_File) given;
        String path = file.path;
        if (Text.isKnown(path) && path.startsWith(Engine.javaHome() + "/")) {
            return fixed(path, Engine.jdkFile(path.substring(Engine.javaHome().length() + 1)));
        }
        if (Resources.at(path) != null) {
            return fixed(path, Resources.at(path));
        }
        if (Engine.isCompetition()) {
            return new FileFacts(path);
        }
        Engine.relyOn("no other process changes the program's files, and files with different names are different");
        if (Text.summarises(path.length())) {
            currentEra = currentEra == null ? new Object() : currentEra;
            if (file.facts == null || file.facts.isStale()) {
                file.facts = new FileFacts(path);
                file.facts.era = currentEra;
            }
            return file.facts;
        }
        for (FileFacts facts = newest; facts != null; facts = facts.older) {
            if (facts.path.equals(path)) {
                return facts;
            }
        }
        FileFacts added = new FileFacts(path);
        added.inferFromOthers();
        added.older = newest;
        newest = added;
        added.forgetOldest();
        return added;
    }

    /** {@code bytes} is null for a file that is missing. */
    private static FileFacts fixed(String path, byte[] bytes) {
        FileFacts facts = new FileFacts(path);
        facts.isFixed = true;
        facts.holds = bytes == null ? 0 : EXISTS | IS_FILE | CAN_READ;
        facts.fails = bytes == null ? ALL : IS_DIRECTORY;
        facts.contents = bytes == null ? null : new Contents(bytes, false);
        return facts;
    }

    private void inferFromOthers() {
        if (Text.isKnown(path) && (path.equals("/") || path.equals("."))) {
            learn(IS_DIRECTORY);
        }
        for (FileFacts other = newest; other != null; other = other.older) {
            if (contains(other) && other.has(EXISTS)) {
                learn(IS_DIRECTORY);
            } else if (other.contains(this) && other.lacks(IS_DIRECTORY)) {
                fails = ALL;
            }
            isOwn |= other.contains(this) && other.isListed() && isPlain();
        }
        if (isOwn && has(EXISTS)) {
            isListed = true;
        } else if (isOwn) {
            fails = ALL;
        }
    }

    /** Whether the path is known, and takes no detour. */
    private boolean isPlain() {
        return Text.isKnown(path) && !(path + "/").contains("./");
    }

    /** A proof may have generalised a path, which is then in no folder that is known. */
    private boolean isListed() {
        for (FileFacts facts = newest; facts != null; facts = facts.older) {
            if (facts.isOwn && !Text.isKnown(facts.path)) {
                return false;
            }
        }
        return isListed;
    }

    private static void forgetListings() {
        for (FileFacts facts = newest; facts != null; facts = facts.older) {
            facts.isListed = false;
        }
    }

    /** For a name that was made up so that no file has it. */
    void expectNew() {
        isOwn = true;
        fails = ALL;
    }

    private void forgetOldest() {
        int count = 1;
        for (FileFacts facts = this; facts.older != null; facts = facts.older) {
            if (++count > MOST_PATHS) {
                Doubts.guess("a file to differ from what the program found out about it long before");
                forgetListings();
                facts.older = null;
                return;
            }
        }
    }

    /** Makes the facts about summarised paths stale, but for these. */
    private static void beginEra(FileFacts kept) {
        if (currentEra != null) {
            Object next = new Object();
            if (kept != null && kept.era == currentEra) {
                kept.era = next;
            }
            currentEra = next;
        }
    }

    /** A program that sleeps may be waiting for a file to appear or to change. */
    static void passTime() {
        beginEra(null);
        for (FileFacts facts = newest; facts != null; facts = facts.older) {
            if (!facts.isOwn) {
                facts.expectWriting();
            }
            if (facts.contents != null && facts.contents.isInput) {
                facts.forgetContents();
            }
        }
    }

    private boolean has(int fact) {
        return (holds & fact) != 0;
    }

    private boolean lacks(int fact) {
        return (fails & fact) != 0;
    }

    private boolean contains(FileFacts other) {
        return Text.isKnown(path) && Text.isKnown(other.path) && other.path.startsWith(path + "/")
                && !other.path.contains("..");
    }

    /** Two paths that end in the same name may lead to one file. */
    private boolean mayBe(FileFacts other) {
        if (other == this || !Text.isKnown(path) || !Text.isKnown(other.path)) {
            return other != this;
        }
        return !(isOwn && other.isOwn) && name().equals(other.name());
    }

    private String name() {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private void learn(int fact) {
        holds |= fact | EXISTS;
        fails = fails & ~holds | (has(IS_FILE) ? IS_DIRECTORY : 0) | (has(IS_DIRECTORY) ? IS_FILE : 0);
        for (FileFacts other = newest; other != null; other = other.older) {
            if (other.contains(this) && !other.has(IS_DIRECTORY)) {
                other.fails = 0;
                other.learn(IS_DIRECTORY);
            }
        }
    }

    private void deny(int fact) {
        fails |= fact == EXISTS ? ALL : fact;
        for (FileFacts other = newest; other != null; other = other.older) {
            other.fails |= lacks(IS_DIRECTORY) && contains(other) ? ALL : 0;
        }
    }

    boolean exists() {
        if (hasLength && length > 0 || hasTime && time > 0) {
            learn(EXISTS);
        }
        return ask(EXISTS);
    }

    boolean ask(int fact) {
        if (!has(fact) && !lacks(fact)) {
            if (input(fact)) {
                learn(fact);
            } else {
                deny(fact);
            }
        }
        return has(fact);
    }

    private static boolean input(int fact) {
        return switch (fact) {
            case EXISTS -> Engine.inputBoolean("File.exists()");
            case IS_FILE -> Engine.inputBoolean("File.isFile()");
            case IS_DIRECTORY -> Engine.inputBoolean("File.isDirectory()");
            case CAN_READ -> Engine.inputBoolean("File.canRead()");
            default -> Engine.inputBoolean("File.canWrite()");
        };
    }

    long length() {
        if (hasContents()) {
            return contents.bytes().length;
        }
        if (!lacks(EXISTS) && !hasLength) {
            if (wasOpened) {
                Doubts.guess(CONTENTS);
            }
            length = Engine.inputLong("File.length()") & Long.MAX_VALUE;
            hasLength = true;
        }
        return length;
    }

    long lastModified() {
        if (!lacks(EXISTS) && !hasTime) {
            time = Engine.inputLong("File.lastModified()") & Long.MAX_VALUE;
            hasTime = true;
        }
        return time;
    }

    /** False if a folder on the way is known to be missing. */
    boolean hasParent() {
        if (isOwn && path.lastIndexOf('/') > 0) {
            // The loop below then knows about the folder too.
            of(new File(path.substring(0, path.lastIndexOf('/'))));
        }
        for (FileFacts other = newest; other != null; other = other.older) {
            if (other.contains(this) && other.lacks(IS_DIRECTORY)) {
                return false;
            }
        }
        return true;
    }

    /** Forgets what making or writing the file would change. */
    private void expectWriting() {
        fails = has(EXISTS) ? fails : 0;
        forgetMeasures();
    }

    private void forgetMeasures() {
        hasLength = false;
        length = 0;
        hasTime = false;
        time = 0;
    }

    void write() {
        if (isFixed) {
            throw Engine.unsupported("changing a resource or a file of the JDK");
        }
        if (!isPlain()) {
            forgetListings();
        }
        beginEra(this);
        expectWriting();
        for (FileFacts other = newest; other != null; other = other.older) {
            if (mayBe(other)) {
                other.expectWriting();
                other.forgetContents();
            }
        }
    }

    /** For a stream, which may hold other contents than these facts do by now. */
    void writeThrough(Contents written) {
        write();
        wasOpened = true;
        if (contents != written) {
            forgetContents();
        }
    }

    /** Whether the path is summarised, and some file has changed since. */
    boolean isStale() {
        return era != null && era != currentEra;
    }

    /** The names that are known to be in this folder. */
    List<String> entries() {
        List<String> names = new ArrayList<>();
        for (FileFacts other = newest; other != null; other = other.older) {
            if (contains(other) && other.has(EXISTS)) {
                String below = other.path.substring(path.length() + 1) + "/";
                String name = below.substring(0, below.indexOf('/'));
                if (!names.contains(name) && !name.equals(".")) {
                    names.add(name);
                }
            }
        }
        return names;
    }

    List<String> list() {
        if (!isListed()) {
            throw Engine.unsupported("listing a folder that the program has not made");
        }
        return Orders.unspecified(entries(), "the order of the files in a folder");
    }

    boolean delete() {
        if (!entries().isEmpty() || lacks(EXISTS)
                || (isOwn ? Engine.inputFailure("deleting fails") : !Engine.inputBoolean("File.delete()"))) {
            return false;
        }
        disappear();
        return true;
    }

    void disappear() {
        if (isFixed) {
            write();
        }
        for (FileFacts other = newest; other != null; other = other.older) {
            if (mayBe(other)) {
                other.holds = 0;
                other.contents = null;
                other.forgetMeasures();
            }
        }
        beginEra(this);
        holds = 0;
        forgetMeasures();
        wasOpened = false;
        contents = null;
        isListed = false;
        deny(EXISTS);
    }

    /** For a regular file. Tells whether it succeeded. */
    boolean moveTo(FileFacts target) {
        if (!target.hasParent() || Engine.inputFailure("moving fails")) {
            return false;
        }
        Contents moved = contents;
        int facts = holds;
        target.disappear();
        disappear();
        target.write();
        target.learn(facts);
        target.contents = moved;
        target.wasOpened = true;
        return true;
    }

    boolean makeDirectory() {
        if (has(EXISTS)
                || (isOwn ? Engine.inputFailure("making the folder fails") : !Engine.inputBoolean("File.mkdir()"))) {
            return false;
        }
        becomeDirectory();
        return true;
    }

    void becomeDirectory() {
        write();
        learn(IS_DIRECTORY | CAN_READ | CAN_WRITE);
        isListed = isPlain();
        isOwn |= isListed;
        for (FileFacts other = newest; other != null; other = other.older) {
            other.isOwn |= isListed && contains(other) && other.isPlain();
        }
    }

    boolean makeFile() throws IOException {
        if (has(EXISTS)) {
            return false;
        }
        if (!hasParent() || Engine.inputFailure("writing fails")) {
            throw Faults.reworded(new IOException("writing failed"));
        }
        if (!lacks(EXISTS) && !Engine.inputBoolean("File.createNewFile()")) {
            learn(EXISTS);
            return false;
        }
        write();
        learn(IS_FILE | CAN_READ | CAN_WRITE);
        truncate();
        return true;
    }

    private boolean hasContents() {
        if (contents == null || !contents.isKept()) {
            return false;
        }
        if (!has(IS_FILE)) {
            Engine.relyOn("a file that the program comes back to is no device or pipe");
        }
        return true;
    }

    private void forgetContents() {
        if (contents != null) {
            contents.forget();
        }
    }

    /** What the file holds. If that is not known, it is an input. */
    Contents contents() {
        if (!hasContents()) {
            if (wasOpened) {
                Doubts.guess(CONTENTS);
            }
            byte[] bytes = Engine.inputBytes("the bytes of the file");
            if (hasLength && length != bytes.length) {
                Doubts.guess(CONTENTS);
            }
            contents = new Contents(bytes, true);
        }
        wasOpened = true;
        return contents;
    }

    /** The same for a caller that can do without. */
    Contents contentsIfKept() {
        if (contents == null) {
            contents = new Contents(null, false);
        }
        return contents;
    }

    Contents truncate() {
        if (contents != null && contents.isKept()) {
            contents.resize(0);
        } else {
            contents = new Contents(Engine.isCompetition() ? null : new byte[0], false);
        }
        wasOpened = true;
        return contents;
    }

    InputStream openToRead() throws FileNotFoundException {
        open(true, false);
        if (hasContents()) {
            return new OpenFile(this, contents, true, false, false);
        }
        InputBytes bytes = InputBytes.unreliable();
        bytes.guess = wasOpened || hasLength ? CONTENTS : null;
        wasOpened = true;
        return bytes;
    }

    /** Opening it to write makes the file if it is missing. What opens is no folder, but it may be a device. */
    void open(boolean reads, boolean writes) throws FileNotFoundException {
        int permissions = (reads ? CAN_READ : 0) | (writes ? CAN_WRITE : 0);
        boolean isNew = writes && lacks(EXISTS);
        boolean cannot = writes ? has(EXISTS) && lacks(permissions) || !hasParent() : lacks(CAN_READ);
        boolean must = has(IS_FILE) && (holds & permissions) == permissions;
        if (cannot || has(IS_DIRECTORY) || !must && Engine.inputFailure("opening the file fails")) {
            throw Faults.reworded(new FileNotFoundException(path + " (No such file or directory)"));
        }
        deny(IS_DIRECTORY);
        if (writes) {
            wasOpened |= hasLength || !reads;
            write();
        }
        learn(isNew ? IS_FILE | CAN_READ | CAN_WRITE : permissions);
        if (isNew) {
            truncate();
        }
    }
}
