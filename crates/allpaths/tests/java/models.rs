//! What the models allow where no closed program can show it. The cases share one file, so that
//! javac runs once.

use crate::{Project, SAFE, UNKNOWN, VIOLATION};

const CASES: &[(&str, i32, &str)] = &[
    ("long[] a = {1, n}; assert Arrays.equals(a, new long[] {1, 2});", VIOLATION, "assertion"),
    ("double[] a = {1, Double.longBitsToDouble(n)}; assert Arrays.equals(a, a.clone());", SAFE, ""),
    ("new Scanner(System.in).close(); System.in.read();", VIOLATION, "Stream closed"),
    ("assert new InputStreamReader(System.in).read(new char[8]) < 3;", VIOLATION, "assertion"),
    (
        "int r = new InputStreamReader(System.in).read(new char[8]); assert r != 0 && r <= 8;",
        SAFE,
        "",
    ),
    ("var r = new InputStreamReader(System.in); if (r.read() < 0) assert r.read() < 0;", SAFE, ""),
    (
        "var r = new BufferedReader(new InputStreamReader(System.in)); while (r.ready()) \
         r.readLine().length();",
        SAFE,
        "",
    ),
    (
        "var r = new InputStreamReader(System.in); r.read(); if (r.ready()) assert \
         System.in.read() >= 0;",
        VIOLATION,
        "assertion",
    ),
    (
        "var r = new InputStreamReader(System.in); r.read(); if (r.ready()) assert r.read() >= 0;",
        SAFE,
        "",
    ),
    (
        "var r = new InputStreamReader(System.in); if (System.in.read() < 0) assert r.read() < 0;",
        SAFE,
        "",
    ),
    (
        "var r = new InputStreamReader(System.in); r.read(); System.in.close();
        try { r.read(); assert false; } catch (IOException e) {}",
        VIOLATION,
        "assertion",
    ),
    (
        "var r = new InputStreamReader(System.in); var lines = new BufferedReader(r);
        lines.read(); if (r.read() < 0) assert lines.read() < 0;",
        UNKNOWN,
        "something else has emptied",
    ),
    ("if (System.in.available() == 0) assert System.in.read() >= 0;", VIOLATION, "assertion"),
    (
        "if (System.in.available() > 2) { System.in.read(); System.in.read(new byte[1]); assert \
         System.in.read() >= 0; }",
        SAFE,
        "",
    ),
    (
        "if (System.in.available() == 1) { System.in.read(); assert System.in.read() >= 0; }",
        VIOLATION,
        "assertion",
    ),
    ("while (System.in.available() > 0) assert System.in.read() >= 0;", SAFE, ""),
    (
        "new InputStreamReader(System.in, StandardCharsets.US_ASCII.newDecoder()).read();",
        VIOLATION,
        "MalformedInput",
    ),
    (
        "var r = new BufferedReader(new InputStreamReader(System.in, \
         StandardCharsets.ISO_8859_1)); r.readLine();",
        SAFE,
        "",
    ),
    (
        "assert new InputStreamReader(System.in, StandardCharsets.ISO_8859_1).read() != 200;",
        VIOLATION,
        "assertion",
    ),
    (
        "System.err.close(); System.err.println(); assert !System.err.checkError();",
        VIOLATION,
        "assertion",
    ),
    (
        r#"Socket s; try { s = new Socket("h", 1); } catch (IOException e) { return; }
        try { s.getInputStream().read(); } catch (SocketException e) { assert false; } catch (IOException e) {}"#,
        VIOLATION,
        "assertion",
    ),
    (
        r#"try { new Socket("h", 1); } catch (ConnectException | UnknownHostException e) {}"#,
        VIOLATION,
        "uncaught",
    ),
    (
        r#"try { new FileReader("f"); } catch (IOException e) { assert !e.getMessage().contains("denied"); }"#,
        UNKNOWN,
        "how the JVM words",
    ),
    ("long start = System.nanoTime(); assert System.nanoTime() - start >= 0;", SAFE, ""),
    (r#"System.getProperty("jdk.debug").length();"#, SAFE, ""),
    ("System.in.mark(1); System.in.reset();", UNKNOWN, "going back in standard input"),
    (
        r#"try { var f = new FileOutputStream("f"); f.close(); f.write(1); assert false; } catch (IOException e) {}"#,
        SAFE,
        "",
    ),
    (
        r#"try { var s = new Socket("h", 1); s.getOutputStream().close(); assert s.isClosed(); } catch (IOException e) {}"#,
        SAFE,
        "",
    ),
    (
        "System.err.close(); System.err.flush(); assert !System.err.checkError();",
        VIOLATION,
        "assertion",
    ),
    (r#"assert String.format("%h", new Object()).equals("1");"#, VIOLATION, "assertion"),
    ("var key = new Object(); new HashSet<>().add(key); assert key.hashCode() > 0;", SAFE, ""),
    ("assert System.identityHashCode(n) > 0;", UNKNOWN, "the identity hash of a box"),
    ("assert Instant.now().getNano() % 1_000_000 == 0;", VIOLATION, "assertion"),
    (
        "IntSupplier count = Runtime.getRuntime()::availableProcessors; assert count.getAsInt() \
         == 1;",
        VIOLATION,
        "",
    ),
    (r#"System.getProperty("sun.arch.data.model").length();"#, SAFE, ""),
    (
        "new SoftReference<>(new Object()).get().getClass();",
        UNKNOWN,
        "clears a weak or soft reference",
    ),
    ("Object o = new WeakReference<>(new Object()).get(); if (o != null) o.getClass();", SAFE, ""),
    (
        "assert Object.class.getMethods().length > 0;",
        UNKNOWN,
        "the order in which reflection lists",
    ),
    ("assert Pair.class.getDeclaredMethods().length == 2;", SAFE, ""),
    (
        r#"assert Pair.class.getDeclaredMethods()[0].getName().equals("left");"#,
        UNKNOWN,
        "reflection lists",
    ),
    ("ModuleLayer.boot().modules();", UNKNOWN, "modules"),
    ("Thread.currentThread().getUncaughtExceptionHandler().getClass();", UNKNOWN, "thread groups"),
    // Orders
    ("int sum = 0; for (int k : Set.of(1, 2, 3, 4, 5, 6)) sum += k; assert sum == 21;", SAFE, ""),
    ("assert Set.of(1, 2, 3).iterator().next() != 2;", VIOLATION, "the order of Set.of"),
    (r#"assert Map.of("x", 1, "y", 2).toString().equals("{x=1, y=2}");"#, VIOLATION, "assertion"),
    (
        "Object a = new Object(), b = new Object(); assert new HashSet<>(List.of(a, \
         b)).iterator().next() == a;",
        VIOLATION,
        "",
    ),
    ("var s = Set.of(1, 2, 3); assert s.toString().equals(s.toString());", SAFE, ""),
    (
        "int sum = 0; for (Day d : Set.of(Day.values())) sum += d.ordinal(); assert sum == 21;",
        SAFE,
        "",
    ),
    (
        "assert Set.of(Day.MON, Day.TUE, Day.WED).iterator().next() != Day.TUE;",
        VIOLATION,
        "identity hash",
    ),
    ("int sum = 0; for (int v : hours().values()) sum += v; assert sum == 6;", SAFE, ""),
    ("assert hours().values().stream().mapToInt(v -> v).sum() == 6;", SAFE, ""),
    ("var m = hours(); m.values().removeIf(v -> v > 1); assert m.size() == 1;", SAFE, ""),
    ("assert hours().keySet().iterator().next() == Day.MON;", VIOLATION, "identity hash"),
    ("assert hours().keySet().stream().findFirst().get() == Day.MON;", VIOLATION, "identity hash"),
    ("assert new ArrayList<>(hours().values()).get(2) == 3;", VIOLATION, "identity hash"),
    (
        "int[] last = {0}; hours().forEach((k, v) -> last[0] = v); assert last[0] == 3;",
        VIOLATION,
        "identity hash",
    ),
    (
        "var m = hours(); assert m.get(m.keySet().iterator().next()) == \
         m.values().iterator().next();",
        SAFE,
        "",
    ),
    ("hours(); assert new HashSet<>(List.of(3, 1, 2)).iterator().next() == 1;", SAFE, ""),
    (
        "assert new LinkedHashSet<>(List.of(Day.TUE, Day.MON)).iterator().next() == Day.TUE;",
        SAFE,
        "",
    ),
    (
        "var t = new Hashtable<Day, Integer>(); t.put(Day.MON, 1); assert t.get(Day.MON) == 1;",
        SAFE,
        "",
    ),
    (
        "var t = new Hashtable<Day, Integer>(); t.put(Day.MON, 1); t.put(Day.TUE, 1); \
         t.keys().nextElement();",
        UNKNOWN,
        "identity hashes",
    ),
    // Strings
    (r#"boolean b = n > 0; assert "" + b != "true";"#, VIOLATION, "assertion"),
    (
        r#"String s = new StringBuilder("un").append("seen").toString(); assert s.intern() != s;"#,
        UNKNOWN,
        "`intern`",
    ),
    (r#"String s = new String("seen"); assert s.intern() != s && s.intern() == "seen";"#, SAFE, ""),
    ("new StringBuilder(1 << 30);", UNKNOWN, "2^30 characters"),
    (
        r#"try { new FileReader("f"); } catch (IOException e) { System.err.println("no: " + e.getMessage()); }"#,
        SAFE,
        "",
    ),
    (
        r#"try { new FileReader("f"); } catch (IOException e) { System.err.println(e); assert false; }"#,
        VIOLATION,
        "",
    ),
    (r#"String v = System.getenv("V"); assert v == null || v.length() < 3;"#, VIOLATION, "aaa"),
    // Memory
    ("if ((int) n >= 0) assert new int[(int) n].length >= 0;", VIOLATION, "OutOfMemoryError"),
    ("if (n >= 0 && n < 1_000_000_000) assert new int[(int) n].length >= 0;", SAFE, ""),
    ("assert new int[100_000][100_000].length > 0;", VIOLATION, "OutOfMemoryError"),
    // The platform
    ("assert Math.exp(1) == Math.E && StrictMath.exp(1) != Math.E;", SAFE, "correctly rounded"),
    (
        r#"assert System.getProperty("os.name").startsWith("Linux") && System.getProperty("user.dir").charAt(0) == '/';"#,
        SAFE,
        "",
    ),
    (
        r#"assert System.getProperty("java.version").startsWith("" + Runtime.version().feature());"#,
        SAFE,
        "",
    ),
    (r#"new FileReader(System.getProperty("java.home") + "/release").read();"#, SAFE, ""),
    (
        "long t = System.nanoTime(); Thread.sleep(2); Thread.sleep(3); assert System.nanoTime() - \
         t >= 5_000_000;",
        SAFE,
        "",
    ),
    (
        "long t = System.nanoTime(); Thread.sleep(5); assert System.nanoTime() - t < 9_000_000;",
        VIOLATION,
        "",
    ),
    ("long t = System.currentTimeMillis(); assert t + 1000 > t;", SAFE, ""),
    // Files
    (
        r#"if (new File("a").isFile()) assert new File("a").exists() && !new File("a").isDirectory();"#,
        SAFE,
        "",
    ),
    (r#"if (new File("a").exists()) assert new File("a").isFile();"#, VIOLATION, "assertion"),
    (r#"if (new File("d/a").exists()) assert new File("d").isDirectory();"#, SAFE, ""),
    (
        r#"File f = new File("a"); if (f.length() > 0) assert f.exists(); if (f.delete()) assert f.length() == 0;"#,
        SAFE,
        "",
    ),
    (
        r#"File f = new File("a"); if (f.exists()) { new File("./a").delete(); assert f.exists(); }"#,
        VIOLATION,
        "",
    ),
    (
        r#"File f = new File("a"); try { new FileWriter(f).close(); } catch (IOException e) { return; } assert f.exists();"#,
        SAFE,
        "",
    ),
    (
        r#"File f = new File("a"); if (f.isFile() && f.canRead()) new FileInputStream(f).close();"#,
        SAFE,
        "",
    ),
    (
        r#"File f = new File("a"); if (f.exists()) new FileInputStream(f).close();"#,
        VIOLATION,
        "FileNotFound",
    ),
    (r#"File f = new File("a"); while (!f.exists()) Thread.sleep(10);"#, SAFE, ""),
    (
        r#"try { var out = new FileOutputStream("a"); out.write(7); out.close();
        assert new FileInputStream("a").read() == 7; } catch (IOException e) {}"#,
        SAFE,
        "no device",
    ),
    (
        r#"try { int first = new FileInputStream("a").read();
        assert new FileInputStream("a").read() == first; } catch (IOException e) {}"#,
        UNKNOWN,
        "other data than the program wrote",
    ),
];

const HELPERS: &str = "enum Day { MON, TUE, WED, THU, FRI, SAT, SUN }
interface Pair { int left(); int right(); }
static Map<Day, Integer> hours() {
    var hours = new HashMap<Day, Integer>();
    hours.put(Day.MON, 1); hours.put(Day.TUE, 2); hours.put(Day.WED, 3);
    return hours;
}";

#[test]
fn a_model_allows_what_the_jdk_does_and_no_more() {
    check(CASES, HELPERS);
}

/// Each case is the body of a method, the exit status, and a phrase of the report.
pub(crate) fn check(cases: &[(&str, i32, &str)], helpers: &str) {
    let packages = "io lang.ref net nio.charset nio.file security text time util util.concurrent \
                    util.function util.logging";
    let imports: String = packages.split(' ').map(|it| format!("import java.{it}.*;\n")).collect();
    let method =
        |(index, body)| format!("static void case{index}(long n) throws Exception {{ {body} }}\n");
    let methods: String = cases.iter().map(|case| case.0).enumerate().map(method).collect();
    let project =
        Project::new(&[("Cases.java", &format!("{imports}class Cases {{\n{methods}{helpers}}}"))]);
    for (index, (_, status, phrase)) in cases.iter().enumerate() {
        // Each is a harness, so an exception that it declares counts too.
        let arguments = format!("Cases.java --entry Cases.case{index} --check rejection");
        project.verify(&arguments, *status, &[phrase]);
    }
}
