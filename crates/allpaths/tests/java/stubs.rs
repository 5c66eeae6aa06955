//! `--stub` for methods.

use crate::{Project, REFUSED, SAFE, UNKNOWN, VIOLATION};

const SOURCE: &str = r#"import java.util.function.*;
class Main {
    static void divides() { int ratio = 100 / new Sensor().read(); }
    static void fills() { byte[] frame = new byte[2]; Sensor.receive(frame); assert frame[1] == 0; }
    static void names() { Sensor.name().length(); }
    static void switches() { Mode mode = Sensor.mode(); assert mode != Mode.OFF; }
    static void makes() { Sensor.find(); }
    static void asks() { Port port = () -> 0; IntSupplier level = port::level; assert level.getAsInt() == 5; }
    static void times() { assert System.currentTimeMillis() == 7; }
}
enum Mode { ON, OFF }
interface Port { int level(); }
class Sensor {
    int offset = 3;
    native int read();
    static void receive(byte[] frame) {}
    static String name() { return "a"; }
    static Mode mode() { return Mode.ON; }
    static Sensor find() { return null; }
}
class Fakes {
    static int read(Sensor sensor) { return sensor.offset; }
    static int five() { return 5; }
    static long now() { return 7; }
}"#;

#[test]
fn a_stub_takes_the_calls_of_a_method() {
    let project = Project::new(&[("Main.java", SOURCE)]);
    for (entry, stub, status, phrase) in [
        ("divides", "Sensor.read", VIOLATION, "read() = 0"),
        ("divides", "Sensor.read=Fakes.read", SAFE, "`Fakes.read` is called in the place of"),
        ("fills", "Sensor.receive([B", VIOLATION, "receive writes its argument 1"),
        ("names", "Sensor.name", VIOLATION, "name() == null = true"),
        ("switches", "Sensor.mode", VIOLATION, "mode().ordinal() = 1"),
        ("makes", "Sensor.find", UNKNOWN, "pass --stub Sensor.find=Class.method"),
        ("asks", "Port.level=Fakes.five", SAFE, ""),
        ("times", "java.lang.System.currentTimeMillis=Fakes.now", SAFE, ""),
        ("times", "Sensor.read=Fakes.now", REFUSED, "with the types of Sensor.read()I"),
        ("times", "Sensor.write", REFUSED, "Sensor declares no method write"),
        ("times", "read", REFUSED, "Class.method"),
    ] {
        project.verify(&format!("Main.java --entry Main.{entry} --stub {stub}"), status, &[phrase]);
    }
}
