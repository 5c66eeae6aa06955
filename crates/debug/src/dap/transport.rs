//! Messages of the Debug Adapter Protocol on standard input and output.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use std::{
    io::{BufRead, Read, Write},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, TryRecvError},
    },
    time::Duration,
};

const LONGEST_MESSAGE: u64 = 16 << 20;
const LONGEST_HEADER: u64 = 1024;
/// How long a step or a launch may go on once the client has sent its last request.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
pub struct Request {
    seq: u64,
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

pub struct Connection {
    requests: Receiver<Result<Request>>,
    /// One that was taken from `requests` to see whether there is any.
    waiting: Option<Result<Request>>,
    sent: u64,
    /// Stops the step that is being made.
    pub interrupt: Arc<AtomicBool>,
    /// Stops the work of the latest `launch`.
    launching: Arc<Mutex<Arc<AtomicBool>>>,
}

impl Request {
    /// Whether it does not wait for the end of a step, which may be endless.
    fn is_urgent(&self) -> bool {
        matches!(&*self.command, "pause" | "terminate")
    }
}

impl Connection {
    /// Reads on a thread of its own, which sets `interrupt` before an urgent request and some time
    /// after the last.
    pub fn open() -> Connection {
        let ((sender, requests), (interrupt, launching)) = (mpsc::channel(), Default::default());
        let connection = Connection { requests, waiting: None, sent: 0, interrupt, launching };
        let (interrupt, launching) = (connection.interrupt.clone(), connection.launching.clone());
        std::thread::spawn(move || {
            while let Some(request) = read(&mut std::io::stdin().lock()).transpose() {
                let is_last =
                    request.as_ref().map_or(true, |request| request.command == "disconnect");
                interrupt.fetch_or(request.as_ref().is_ok_and(Request::is_urgent), Relaxed);
                if sender.send(request).is_err() || is_last {
                    break;
                }
            }
            drop(sender);
            loop {
                std::thread::sleep(GRACE);
                interrupt.store(true, Relaxed);
                launching.lock().unwrap_or_else(PoisonError::into_inner).store(true, Relaxed);
            }
        });
        connection
    }

    /// A fresh switch, which is set if the client goes away.
    pub fn begin_launch(&self) -> Arc<AtomicBool> {
        let cancel = Arc::<AtomicBool>::default();
        *self.launching.lock().unwrap_or_else(PoisonError::into_inner) = cancel.clone();
        cancel
    }

    /// `None` once the client has gone.
    pub fn receive(&mut self) -> Result<Option<Request>> {
        let request = self.waiting.take().or_else(|| self.requests.recv().ok()).transpose()?;
        if request.as_ref().is_some_and(Request::is_urgent) {
            self.interrupt.store(false, Relaxed);
        }
        Ok(request)
    }

    /// Whether `receive` would return at once.
    pub fn has_news(&mut self) -> bool {
        if self.waiting.is_none() {
            match self.requests.try_recv() {
                Ok(request) => self.waiting = Some(request),
                Err(error) => return error == TryRecvError::Disconnected,
            }
        }
        true
    }

    pub fn respond(&mut self, request: &Request, result: Result<Value>) -> Result<()> {
        let mut response = json!({
            "type": "response",
            "request_seq": request.seq,
            "command": request.command,
            "success": result.is_ok(),
        });
        match result {
            Ok(Value::Null) => {}
            Ok(body) => response["body"] = body,
            // An `ErrorResponse` must have a body.
            Err(error) => {
                (response["message"], response["body"]) = (format!("{error:#}").into(), json!({}))
            }
        }
        self.send(response)
    }

    pub fn announce(&mut self, event: &str, body: Value) -> Result<()> {
        self.send(json!({ "type": "event", "event": event, "body": body }))
    }

    fn send(&mut self, mut message: Value) -> Result<()> {
        self.sent += 1;
        message["seq"] = self.sent.into();
        let (text, mut output) = (message.to_string(), std::io::stdout().lock());
        write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
        Ok(output.flush()?)
    }
}

fn read(input: &mut impl BufRead) -> Result<Option<Request>> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.take(LONGEST_HEADER).read_line(&mut line)? == 0 {
            return Ok(None);
        }
        match line.trim().split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                length = value.trim().parse().ok()
            }
            Some(_) => {}
            None => break,
        }
    }
    let length: u64 =
        length.context("expected a Content-Length header of the Debug Adapter Protocol")?;
    ensure!(length <= LONGEST_MESSAGE, "a message is longer than {LONGEST_MESSAGE} bytes");
    serde_json::from_reader(input.take(length)).map(Some).context("a message is not a request")
}
