//! The prompt on a real pseudo-terminal.

use crate::{PROMPT, SESSIONS};
use rustix::{
    pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt},
    termios::{Winsize, tcsetwinsize},
};
use std::{
    ffi::OsStr,
    fs::File,
    io::{Read, Write},
    os::unix::ffi::OsStrExt,
    process::{Child, Command},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);
const YELLOW: &str = "\x1b[33m";
/// The editor asks for bracketed paste each time that it starts to read a line, and stops when the
/// line is entered.
const READING: &str = "\x1b[?2004h";
const ENTERED: &str = "\x1b[?2004l";

struct Terminal {
    child: Child,
    keyboard: File,
    screen: Receiver<u8>,
}

impl Terminal {
    fn open(arguments: &str, no_color: &str) -> Terminal {
        let master =
            openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
        tcsetwinsize(&master, Winsize { ws_row: 50, ws_col: 120, ws_xpixel: 0, ws_ypixel: 0 })
            .unwrap();
        let name = ptsname(&master, Vec::new()).unwrap();
        let side = || {
            File::options().read(true).write(true).open(OsStr::from_bytes(name.as_bytes())).unwrap()
        };
        // Ctrl-C becomes a signal only on a controlling terminal.
        let mut command = Command::new("setsid");
        command
            .args(["--ctty", env!("CARGO_BIN_EXE_allpaths"), "debug"])
            .args(arguments.split(' '));
        command.current_dir(SESSIONS).env("TERM", "xterm").env("NO_COLOR", no_color);
        let child = command.stdin(side()).stdout(side()).stderr(side()).spawn().unwrap();
        let (keyboard, (sender, screen)) = (File::from(master), mpsc::channel());
        let output = std::io::BufReader::new(keyboard.try_clone().unwrap());
        std::thread::spawn(move || {
            output.bytes().map_while(Result::ok).try_for_each(|byte| sender.send(byte))
        });
        let terminal = Terminal { child, keyboard, screen };
        assert!(terminal.until_prompt().contains("step 0"));
        terminal
    }

    fn until(&self, wanted: &str) -> String {
        let mut seen = Vec::new();
        while !seen.ends_with(wanted.as_bytes()) {
            let byte = self.screen.recv_timeout(PATIENCE);
            seen.push(byte.unwrap_or_else(|_| {
                panic!("no {wanted:?} after {:?}", String::from_utf8_lossy(&seen))
            }));
        }
        String::from_utf8_lossy(&seen).into_owned()
    }

    fn until_prompt(&self) -> String {
        self.until(READING) + &self.until(PROMPT)
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    fn enter(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\r"));
        self.until_prompt()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn commands_and_names_are_completed_and_remembered() {
    let mut terminal = Terminal::open("pick.c --entry pick", "1");
    assert!(terminal.enter("pri\t hig\t + 1 > 0 || r.l\t").contains("true or false"));
    assert!(terminal.enter("next 2").contains("step 2"));
    assert!(terminal.enter("\x1b[A").contains("step 4"));
    assert!(
        terminal
            .enter("\x1b[A\x1b[A\x01\x1b[3~\x1b[3~\x1b[3~\x1b[3~\x1b[3~verify")
            .contains("sometimes")
    );
    terminal.press("\x04");
    assert!(terminal.child.wait().unwrap().success());
}

#[test]
fn what_a_step_changed_is_highlighted_unless_no_color_is_set() {
    let screen = Terminal::open("pick.c --entry pick", "").enter("step");
    let highlighted: Vec<_> = screen.lines().filter(|line| line.contains(YELLOW)).collect();
    assert!(matches!(highlighted[..], [line] if line.contains("(v)")), "{screen}");
    let screen = Terminal::open("pick.c --entry pick", "1").enter("step");
    assert!(screen.contains("(v)") && !screen.contains("\x1b[0m"), "{screen}");
}

#[test]
fn ctrl_c_stops_a_run_and_gives_the_prompt_back() {
    let mut terminal = Terminal::open("endless.c", "1");
    terminal.press("never entered\x03");
    terminal.until_prompt();
    terminal.press("continue\r");
    terminal.until(ENTERED);
    // The debugger forgets an interrupt that comes before the command has begun.
    let first_byte = std::iter::repeat_with(|| {
        terminal.press("\x03");
        std::thread::sleep(Duration::from_millis(100));
        terminal.screen.try_iter().find(|byte| *byte == b'I')
    });
    assert!(first_byte.take(1000).flatten().next().is_some());
    terminal.until("nterrupted.");
    terminal.press("print 6 * 7\r");
    terminal.until("42\r\n");
    terminal.until_prompt();
    terminal.press("quit\r");
    assert!(terminal.child.wait().unwrap().success());
}
