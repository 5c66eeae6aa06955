package allpaths.model;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.net.JarURLConnection;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** The files on the class path and in the JDK's modules. They have their real contents, and reading never fails. */
final class Resources {
    /** By the text of each URL that a loader has given out, and by the path of those that are files. */
    private static Map<String, byte[]> found;

    private Resources() {}

    /** What one of the JVM's loaders finds without its parents. */
    static List<URL> find(String name, ClassLoader loader) {
        List<URL> urls = new ArrayList<>();
        String module = name.isEmpty() ? null : Engine.moduleWith(name);
        if (module != null && Loaders.ofModule(module) == loader && !isEncapsulated(module, name)) {
            urls.add(inModule(module, name));
        }
        Object[] pairs = loader == Loaders.APP ? Engine.resources(name) : new Object[0];
        for (int i = 0; i < pairs.length; i += 2) {
            urls.add(giveOut((String) pairs[i], (byte[]) pairs[i + 1]));
        }
        return urls;
    }

    private static boolean isEncapsulated(String module, String name) {
        String folder = name.substring(0, Math.max(name.lastIndexOf('/'), 0));
        return !name.endsWith(".class") && Engine.moduleLists(module, "packages", folder)
                && !Engine.moduleLists(module, "opens", folder);
    }

    static URL inModule(String module, String name) {
        boolean exists = module.equals(Engine.moduleWith(name));
        return exists ? giveOut("jrt:/" + module + "/" + name, Engine.jdkResource(name)) : null;
    }

    @SuppressWarnings("deprecation")
    private static URL giveOut(String text, byte[] bytes) {
        found = found == null ? new HashMap<>() : found;
        try {
            URL url = new URL(text);
            found.put(url.toString(), bytes);
            if (text.startsWith("file:")) {
                found.put(sun_net_www_ParseUtil.decode(url.getPath()), bytes);
            }
            return url;
        } catch (MalformedURLException malformed) {
            throw Engine.unsupported("the resource at " + text);
        }
    }

    /** Null unless this is the URL or the path of a resource that the program has looked up. */
    static byte[] at(String place) {
        return found == null || !Text.isKnown(place) ? null : found.get(place);
    }

    static InputStream open(byte[] bytes) {
        return new ByteArrayInputStream(bytes);
    }

    /** That of the jar which a class comes from, or null. */
    static Manifest manifestOf(Class<?> type) {
        byte[] bytes = Engine.manifestOf(type);
        try {
            return bytes == null ? null : new Manifest(open(bytes));
        } catch (IOException malformed) {
            throw Engine.unsupported("the malformed manifest beside " + type.getName());
        }
    }
}

final class sun_net_www_ParseUtil {
    static native String decode(String escaped);
}

final class java_net_URL {
    private URLStreamHandler handler;

    public URLConnection openConnection() throws IOException {
        URL url = (URL) (Object) this;
        if (Engine.isUsers(handler.getClass())) {
            return jdk_openConnection();
        }
        byte[] bytes = Resources.at(url.toString());
        if (bytes != null) {
            return url.getProtocol().equals("jar") ? new JarResource(url, bytes) : new Resource(url, bytes);
        }
        throw Engine.unsupported("a connection to a URL that is no resource on the class path");
    }

    private native URLConnection jdk_openConnection() throws IOException;

    public URLConnection openConnection(java.net.Proxy proxy) {
        throw Engine.unsupported("a connection through a proxy");
    }
}

final class Resource extends URLConnection {
    private final InputStream stream;
    private final int length;

    Resource(URL url, byte[] bytes) {
        super(url);
        stream = url.getProtocol().equals("file") ? new BufferedInputStream(Resources.open(bytes))
                : Resources.open(bytes);
        length = bytes.length;
    }

    @Override
    public void connect() {}

    @Override
    public InputStream getInputStream() {
        return stream;
    }

    @Override
    public long getContentLengthLong() {
        return length;
    }

    @Override
    public String getHeaderField(String name) {
        throw Engine.unsupported("the type and the date of a resource");
    }
}

final class JarResource extends JarURLConnection {
    private final byte[] bytes;

    JarResource(URL url, byte[] bytes) throws MalformedURLException {
        super(url);
        this.bytes = bytes;
    }

    @Override
    public void connect() {}

    /** Like the stream of a jar's entry, this one cannot go back to a mark. */
    @Override
    public InputStream getInputStream() {
        return new PushbackInputStream(Resources.open(bytes));
    }

    @Override
    public long getContentLengthLong() {
        return bytes.length;
    }

    @Override
    public String getHeaderField(String name) {
        throw Engine.unsupported("the type and the date of a resource");
    }

    @Override
    public JarFile getJarFile() {
        throw Engine.unsupported("opening a jar");
    }
}
