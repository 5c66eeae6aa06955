import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;

public class Stored {
    public static void main(String[] args) throws IOException {
        Path path = Path.of("/srv", "a/../b//c.txt");
        show(path, path.normalize(), path.getFileName(), path.relativize(Path.of("/srv/x")), path.toFile().toPath().equals(path));
        Path folder = Files.createTempDirectory("stored");
        Path notes = Files.createDirectories(folder.resolve("a/b")).resolve("notes");
        show(Files.exists(notes), Files.isDirectory(folder.resolve("a")), notes.toFile().length());
        Files.write(notes, List.of("one", "tw\u00f6"));
        Files.writeString(notes, "three", StandardOpenOption.APPEND);
        show(Files.size(notes), Files.readString(notes).length(), Files.readAllLines(notes).size(), Files.lines(notes).findFirst());
        try (Writer writer = new FileWriter(notes.toFile())) {
            writer.write("0123456789");
        }
        try (RandomAccessFile file = new RandomAccessFile(notes.toFile(), "rw")) {
            file.seek(8);
            file.writeInt(0x41424344);
            file.seek(7);
            show(file.length(), file.read(), file.readLine(), file.read(), file.getChannel().truncate(9).position());
        }
        try (FileChannel channel = FileChannel.open(notes); InputStream in = new FileInputStream(notes.toFile())) {
            ByteBuffer buffer = ByteBuffer.allocate(4);
            show(channel.read(buffer, 7), buffer.get(1), channel.position(), in.skip(2), in.available(), in.readAllBytes()[0]);
        }
        int[] numbers = new int[2];
        ByteBuffer.wrap(Files.readAllBytes(notes)).asIntBuffer().get(numbers);
        show(numbers[0], numbers[1]);
        Path moved = Files.move(Files.copy(notes, folder.resolve("copy")), folder.resolve("moved"));
        show(Files.readString(moved), new TreeSet<>(List.of(folder.toFile().list())));
        attempt(() -> Files.readAllBytes(folder.resolve("copy")));
        attempt(() -> Files.createFile(moved));
        attempt(() -> Files.createFile(folder.resolve("missing/file")));
        attempt(() -> Files.deleteIfExists(folder));
        attempt(() -> Files.list(moved));
        for (Path entry : Files.walk(folder).sorted(Comparator.reverseOrder()).toList()) {
            show(folder.relativize(entry), entry.toFile().delete(), Files.notExists(entry));
        }
    }

    static void attempt(java.util.concurrent.Callable<?> action) {
        try {
            action.call();
        } catch (Exception failure) {
            show(failure.getClass());
        }
    }

    static void show(Object... values) {
        System.out.println(Arrays.toString(values));
    }
}
