//! The steps around a violation, as text that can be shown without the program.

use crate::{Target, run::Session};
use allpaths_machine::Position;
use anstyle::Style;
use anyhow::{Result, anyhow};
use std::sync::{Arc, atomic::AtomicBool};

pub struct Recording {
    pub moments: Vec<Moment>,
    /// The one at the line of the verdict.
    pub opening: usize,
}

pub struct Moment {
    pub position: Position,
    /// `step 4: pick at pick.c:9`.
    pub title: String,
    /// The console's display, without the program's text.
    pub state: String,
    /// What goes wrong here.
    pub note: Option<String>,
}

/// Records up to `reach` steps on either side of where the debugger opens on the target's
/// counterexample.
pub fn record(target: &Target, reach: u64, interrupt: Arc<AtomicBool>) -> Result<Recording> {
    let mut session = Session::open(target, interrupt)?;
    let (opening, mut introduction) = (session.now, session.introduction.take());
    let (first, mut moments) = (opening.saturating_sub(reach), Vec::new());
    session.rewind(first);
    loop {
        let note = introduction.take_if(|_| session.now == opening).or_else(|| session.tell_end());
        moments.push(moment(&mut session, note));
        if session.now == opening + reach || !session.step().map_err(|_| anyhow!("interrupted"))? {
            return Ok(Recording { moments, opening: (opening - first) as usize });
        }
    }
}

fn moment(session: &mut Session, note: Option<String>) -> Moment {
    let (site, title) = (session.point.user_site(), session.whereabouts(session.point.trail.path));
    let mut inspector = session.inspect();
    let frame = inspector.frames().next();
    let sections = inspector.view(frame.as_ref());
    let shown =
        sections.iter().filter(|section| !matches!(section.name, "phase" | "text" | "context"));
    let state = shown
        .map(|section| section.render(Style::new(), |_| Style::new()))
        .collect::<Vec<_>>()
        .join("\n");
    Moment { position: inspector.machine.position_of(site), title, state, note }
}
