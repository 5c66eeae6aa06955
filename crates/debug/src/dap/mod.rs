//! The debugger in an editor, through the Debug Adapter Protocol. Each open path is a thread.

mod breakpoints;
mod client;
mod frames;
mod transport;
mod variables;

use crate::{
    Target,
    run::{Breakpoints, Halt, Journey, Motion, PathId, Session},
    until_closed,
};
use anyhow::{Context, Result, anyhow, bail};
use client::Client;
use serde::Deserialize;
use serde_json::{Value, json};
use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};
use transport::{Connection, Request};
use variables::Handle;

/// Requests wait this long for a run to stop. Most runs do, and a client that asks ahead then gets
/// its answers.
const HEAD_START: Duration = Duration::from_millis(250);
const MOST_THREADS: usize = 200;

/// The arguments of the `launch` request. They add to those of the command line.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    pub program: Option<PathBuf>,
    pub entry: Option<String>,
    /// More inputs and options, as on the command line.
    #[serde(default)]
    pub args: Vec<String>,
    #[serde(default)]
    pub at_violation: bool,
    pub cwd: Option<PathBuf>,
    stop_on_entry: Option<bool>,
    #[serde(default)]
    no_debug: bool,
}

struct Server<'c, 'l> {
    connection: &'c mut Connection,
    session: Session<'l>,
    breakpoints: Breakpoints,
    /// The numbers of the breakpoints in each file, and under `None` of those on functions.
    groups: HashMap<Option<PathBuf>, Vec<usize>>,
    /// What the ids of frames and variables stand for, from 1, until the next motion.
    handles: Vec<Handle>,
    client: Client,
    launch: &'c Launch,
    running: Option<Running>,
}

struct Running {
    journey: Journey,
    since: Instant,
    /// Then no step is made, until the request comes that says why.
    is_interrupted: bool,
}

/// Serves one client. `load` reads the program that it asks for, and may give up once its second
/// argument is set.
pub fn serve(mut load: impl FnMut(&Launch, Arc<AtomicBool>) -> Result<Target>) -> Result<()> {
    let (mut connection, mut client) = (Connection::open(), Client::default());
    until_closed(|| {
        while let Some(request) = connection.receive()? {
            let result = match &*request.command {
                "initialize" => {
                    client = Client::new(&request.arguments);
                    Ok(capabilities())
                }
                "launch" => {
                    let launch =
                        Launch::deserialize(&request.arguments).map_err(anyhow::Error::from);
                    match launch
                        .and_then(|launch| Ok((load(&launch, connection.begin_launch())?, launch)))
                    {
                        Ok((target, launch)) => match open(&target, &connection) {
                            Ok(session) => {
                                return Server::new(&mut connection, session, client, &launch)
                                    .run(&request);
                            }
                            Err(error) => Err(error),
                        },
                        Err(error) => Err(error),
                    }
                }
                "disconnect" => return connection.respond(&request, Ok(Value::Null)),
                other => Err(anyhow!("`{other}` needs a program: send `launch` first")),
            };
            connection.respond(&request, result)?;
        }
        Ok(())
    })
}

fn open<'l>(target: &'l Target, connection: &Connection) -> Result<Session<'l>> {
    connection.interrupt.store(false, Relaxed);
    Session::open(target, connection.interrupt.clone())
}

fn capabilities() -> Value {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsFunctionBreakpoints": true,
        "supportsStepBack": true,
        "supportsEvaluateForHovers": true,
        "supportsTerminateRequest": true,
    })
}

impl<'c, 'l> Server<'c, 'l> {
    fn new(
        connection: &'c mut Connection,
        session: Session<'l>,
        client: Client,
        launch: &'c Launch,
    ) -> Self {
        let (breakpoints, groups, handles) = Default::default();
        Server { connection, session, breakpoints, groups, handles, client, launch, running: None }
    }

    fn run(mut self, launch: &Request) -> Result<()> {
        self.connection.respond(launch, Ok(Value::Null))?;
        self.connection.announce("initialized", json!({}))?;
        loop {
            self.step_until_asked()?;
            match self.connection.receive()? {
                Some(request) if request.command == "disconnect" => {
                    return self.connection.respond(&request, Ok(Value::Null));
                }
                Some(request) => self.obey(&request)?,
                None => return Ok(()),
            }
        }
    }

    fn step_until_asked(&mut self) -> Result<()> {
        while let Some(running) = self.running.as_mut().filter(|running| !running.is_interrupted) {
            if running.since.elapsed() > HEAD_START && self.connection.has_news() {
                break;
            }
            match self.session.proceed(&mut running.journey, &mut self.breakpoints) {
                Some(Halt::Interrupted) => running.is_interrupted = true,
                Some(halt) => self.stop(halt)?,
                None => {}
            }
        }
        Ok(())
    }

    fn obey(&mut self, request: &Request) -> Result<()> {
        let needs_a_stop = !matches!(
            &*request.command,
            "threads" | "setBreakpoints" | "setFunctionBreakpoints" | "setExceptionBreakpoints"
        );
        match &*request.command {
            "pause" => self
                .connection
                .respond(request, Ok(Value::Null))
                .and_then(|()| self.stop(Halt::Interrupted)),
            "terminate" => {
                self.running = None;
                self.connection.respond(request, Ok(Value::Null))?;
                self.connection.announce("terminated", json!({}))
            }
            // The protocol's word for "ask again later".
            _ if needs_a_stop && self.running.is_some() => {
                self.connection.respond(request, Err(anyhow!("notStopped")))
            }
            "configurationDone" => {
                self.connection.respond(request, Ok(Value::Null)).and_then(|()| self.start())
            }
            "stepIn" | "next" | "stepOut" | "continue" | "stepBack" | "reverseContinue" => {
                self.go(request)
            }
            _ => {
                let (steps_before, result) = (self.session.now, self.answer(request));
                self.connection.respond(request, result)?;
                if self.session.now != steps_before {
                    self.announce_stop(Vec::new(), json!({ "reason": "step" }))?;
                }
                Ok(())
            }
        }
    }

    fn answer(&mut self, Request { command, arguments, .. }: &Request) -> Result<Value> {
        match &**command {
            "setBreakpoints" => self.set_breakpoints(
                Some(self.client.read_path(&arguments["source"]["path"])?),
                arguments,
            ),
            "setFunctionBreakpoints" => self.set_breakpoints(None, arguments),
            // A violation always stops.
            "setExceptionBreakpoints" => Ok(Value::Null),
            "threads" => Ok(self.threads()),
            "stackTrace" => self.stack_trace(arguments),
            "scopes" => self.scopes(arguments),
            "variables" => self.variables(arguments),
            "evaluate" => self.evaluate(arguments),
            other => bail!("`{other}` is not supported"),
        }
    }

    fn start(&mut self) -> Result<()> {
        let hits = self.breakpoints.hits(&mut self.session);
        let stops_on_entry = self.launch.stop_on_entry != Some(false) && !self.launch.no_debug;
        if !stops_on_entry
            && hits.is_empty()
            && self.session.now == 0
            && self.session.point.end().is_none()
        {
            self.set_out(Motion::Continue);
            return Ok(());
        }
        let lines = self.session.tell_events();
        self.announce_stop(
            lines,
            if hits.is_empty() {
                json!({ "reason": "entry" })
            } else {
                breakpoints::stop_at(&hits)
            },
        )
    }

    fn path(&self, arguments: &Value) -> Result<PathId> {
        let number = arguments["threadId"]
            .as_u64()
            .and_then(|number| self.session.paths.numbered(number as usize));
        number.context("there is no such thread")
    }

    fn go(&mut self, request: &Request) -> Result<()> {
        let is_back = matches!(&*request.command, "stepBack" | "reverseContinue");
        let switched = if is_back {
            Ok(())
        } else {
            self.path(&request.arguments).and_then(|path| self.session.switch_to(path))
        };
        let has_switched = switched.is_ok();
        self.connection
            .respond(request, switched.map(|()| json!({ "allThreadsContinued": true })))?;
        let motion = match &*request.command {
            _ if !has_switched => return Ok(()),
            "stepIn" => Motion::Step,
            "next" => Motion::Next,
            "stepOut" => Motion::Finish(self.session.point.trail.calls.len().saturating_sub(1)),
            "stepBack" => Motion::Back,
            "reverseContinue" => Motion::Reverse,
            _ => Motion::Continue,
        };
        self.set_out(motion);
        Ok(())
    }

    fn set_out(&mut self, motion: Motion) {
        let journey = self.session.set_out(motion, &mut self.breakpoints);
        self.running = Some(Running { journey, since: Instant::now(), is_interrupted: false });
    }

    /// Ends the run, if there is one. The last path's end is a stop, from which one can still go
    /// back. Going on from there ends the session.
    fn stop(&mut self, halt: Halt) -> Result<()> {
        let Some(Running { journey, .. }) = self.running.take() else { return Ok(()) };
        let lines = self.session.tell(&journey, &halt);
        let stop = match halt {
            Halt::Stuck if !journey.motion.is_back() => {
                return self.connection.announce("terminated", json!({}));
            }
            Halt::Breakpoints(hits) => breakpoints::stop_at(&hits),
            Halt::Interrupted => json!({ "reason": "pause" }),
            Halt::Arrived | Halt::Stuck => json!({ "reason": "step" }),
        };
        self.announce_stop(lines, stop)
    }

    fn announce_stop(&mut self, mut lines: Vec<String>, mut stop: Value) -> Result<()> {
        self.handles.clear();
        if let Some(sentence) = self.session.tell_end() {
            if self.session.point.end().is_some_and(|end| end.is_failure()) {
                stop["reason"] = "exception".into();
            }
            (stop["description"], stop["text"]) =
                (sentence.clone().into(), sentence.clone().into());
            lines.push(sentence);
        }
        for line in lines {
            self.connection
                .announce("output", json!({ "category": "console", "output": line + "\n" }))?;
        }
        (stop["threadId"], stop["allThreadsStopped"]) =
            (self.session.point.trail.path.number().into(), true.into());
        self.connection.announce("stopped", stop)
    }

    fn threads(&mut self) -> Value {
        let open = [self.session.point.trail.path].into_iter().chain(self.session.paths.waiting());
        let mut paths: Vec<_> = open.take(MOST_THREADS).collect();
        paths.sort_by_key(|path| path.number());
        let thread = |path: PathId| {
            let name = format!("{path}{}", self.session.condition_of(path));
            json!({ "id": path.number(), "name": name })
        };
        json!({ "threads": paths.into_iter().map(thread).collect::<Vec<_>>() })
    }
}
