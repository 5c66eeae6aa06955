//! Remembers what the front end has produced so far, so that a step finds it by index.

use crate::{Frame, Language, Object, Region, Stack, Step, Window, memory::Windows};
use allpaths_ir::{CallId, ClassId, Function, FunctionId, Location, Pc, Reg, RegionId, Value};
use std::{cell::Cell, fmt, ops::Deref, rc::Rc};

/// One instruction of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub function: FunctionId,
    pub pc: Pc,
}

/// A function, with what one worker has learned by running it.
pub struct Loaded {
    function: Function,
    /// For each instruction, whether a branch, a call or a return has led there on some path.
    branched_to: Box<[Cell<bool>]>,
    last_targets: Box<[Cell<Option<Target>>]>,
}

/// The receiver's class at a virtual call, and the method that it chose.
type Target = (ClassId, FunctionId);

impl Loaded {
    pub(crate) fn new(function: Function) -> Loaded {
        Loaded {
            branched_to: vec![Cell::new(false); function.code.len()].into(),
            last_targets: vec![Cell::new(None); function.calls.len()].into(),
            function,
        }
    }

    #[inline]
    pub(crate) fn note_branch_to(&self, pc: Pc) {
        self.branched_to[pc.index()].set(true);
    }

    pub(crate) fn was_branched_to(&self, pc: Pc) -> bool {
        self.branched_to[pc.index()].get()
    }

    pub(crate) fn note_target(&self, call: CallId, target: Target) {
        self.last_targets[call.index()].set(Some(target));
    }

    /// Where a virtual call went when it last ran.
    #[inline]
    pub(crate) fn last_target(&self, call: CallId) -> Option<Target> {
        self.last_targets[call.index()].get()
    }
}

impl Deref for Loaded {
    type Target = Function;

    #[inline]
    fn deref(&self) -> &Function {
        &self.function
    }
}

impl fmt::Display for Loaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.function.fmt(f)
    }
}

#[derive(Default)]
pub struct Program {
    functions: Vec<Option<Rc<Loaded>>>,
    /// Functions that the engine made itself. Their ids count down from the greatest.
    own_functions: Vec<Rc<Loaded>>,
    images: Vec<Option<Object>>,
    default_slots: Vec<Option<Rc<[Value]>>>,
    alignments: Vec<Option<u64>>,
    /// By region, and then by class.
    regions: Vec<Vec<Option<Rc<Region>>>>,
    pub(crate) windows: Windows,
}

impl Program {
    /// A function that some path has called.
    #[inline]
    pub fn function(&self, id: FunctionId) -> &Rc<Loaded> {
        self.lowered(id).expect("a function is lowered before it runs")
    }

    #[inline]
    pub fn lowered(&self, id: FunctionId) -> Option<&Rc<Loaded>> {
        match self.functions.get(id.index()) {
            Some(function) => function.as_ref(),
            None => self.own_functions.get(!id.0 as usize),
        }
    }

    pub(crate) fn add_own(&mut self, function: Function) -> FunctionId {
        self.own_functions.push(Rc::new(Loaded::new(function)));
        FunctionId(!(self.own_functions.len() as u32 - 1))
    }

    pub fn lowered_functions(&self) -> impl Iterator<Item = (FunctionId, &Rc<Loaded>)> {
        self.functions
            .iter()
            .enumerate()
            .filter_map(|(id, function)| Some((FunctionId::at(id), function.as_ref()?)))
    }

    pub fn location(&self, site: Site) -> Location {
        self.function(site.function).locations[site.pc.index()]
    }

    /// With no frame of the user's, as at the exit, it is the start-up code, which lies at the
    /// entry function.
    pub(crate) fn user_site(&self, stack: &Stack) -> Site {
        let mut sites = stack.frames().map(|(frame, _)| frame.site());
        let outermost = || {
            stack
                .frames()
                .last()
                .map(|(frame, _)| frame.site())
                .filter(|at| self.location(*at).line > 0)
        };
        sites
            .find(|site| !self.function(site.function).is_library)
            .or_else(outermost)
            .unwrap_or(stack.top().site())
    }

    /// The registers of a frame that the rest of the run can depend on.
    #[inline]
    pub(crate) fn live_registers(&self, frame: &Frame, is_innermost: bool) -> &[Reg] {
        let function = self.function(frame.function);
        if is_innermost {
            function.live_before(frame.pc)
        } else {
            function.live_during_call(frame.pc)
        }
    }

    #[inline]
    pub(crate) fn image(&self, index: usize) -> Option<&Object> {
        self.images.get(index)?.as_ref()
    }

    /// The presumed alignment, if some path has asked for it.
    #[inline]
    pub(crate) fn alignment(&self, class: ClassId) -> Option<u64> {
        *self.alignments.get(class.index())?
    }

    #[inline]
    pub(crate) fn region(&self, class: ClassId, region: RegionId) -> Option<&Region> {
        self.regions.get(region.index())?.get(class.index())?.as_deref()
    }

    pub(crate) fn load_alignment(&mut self, language: &dyn Language, class: ClassId) -> Step<u64> {
        cached(&mut self.alignments, class.index(), || Ok(language.presumed_alignment(class)))
            .copied()
    }

    pub(crate) fn load_region(
        &mut self,
        language: &dyn Language,
        class: ClassId,
        region: RegionId,
    ) -> Step<Rc<Region>> {
        self.regions.resize_with(self.regions.len().max(region.index() + 1), Vec::new);
        cached(&mut self.regions[region.index()], class.index(), || {
            Ok(language.region(class, region).into())
        })
        .cloned()
    }

    pub fn lower(&mut self, language: &dyn Language, id: FunctionId) -> Step<&Rc<Loaded>> {
        if self.lowered(id).is_none() {
            cached(&mut self.functions, id.index(), || {
                let mut function = language.function(id)?;
                function.frame_size = language.frame_size(id, &function);
                Ok(Rc::new(Loaded::new(function)))
            })?;
        }
        Ok(self.function(id))
    }

    pub(crate) fn load_image(&mut self, language: &dyn Language, index: usize) -> Step<&Object> {
        let windows = &mut self.windows;
        let mut narrow = |pointer: Value, window: Window| {
            windows.add(window).map_or(pointer, |id| pointer.with_window(id))
        };
        cached(&mut self.images, index, || {
            let mut image = language.global(index)?;
            for (offset, pointer, window) in language.narrow_pointers_in(index) {
                image.initialise(offset, narrow(pointer, window));
            }
            Ok(image)
        })
    }

    pub(crate) fn default_slots(
        &mut self,
        language: &dyn Language,
        class: ClassId,
    ) -> Step<Rc<[Value]>> {
        cached(&mut self.default_slots, class.index(), || Ok(language.default_slots(class)?.into()))
            .cloned()
    }
}

fn cached<T>(table: &mut Vec<Option<T>>, index: usize, make: impl FnOnce() -> Step<T>) -> Step<&T> {
    if table.len() <= index {
        table.resize_with(index + 1, || None);
    }
    match &mut table[index] {
        Some(entry) => Ok(entry),
        entry => Ok(entry.insert(make()?)),
    }
}
