//! Outside programs as players.

mod gtp;
mod inputs;
mod nboard;
mod overlay;

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use gtp::Gtp;
pub(crate) use nboard::NBoard;
use outflank_engine::{Clock, Engine, Fault, Player, Settings, StartError};
use outflank_process::{Deadline, Log, Process};
use outflank_rules::Rules;
use outflank_store::fingerprint_file;
use tempfile::TempDir;

/// How long an answer may take when no clock runs, unless `timeout=` says otherwise.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// How a program is spoken to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// The Go Text Protocol, version 2.
    Gtp,
    /// NBoard's protocol, version 2.
    NBoard,
}

/// How to run a program.
#[derive(Clone, Debug)]
pub struct ProgramOptions {
    /// The program and its arguments.
    pub command: Vec<String>,
    /// Its working folder.
    pub folder: PathBuf,
    /// The lines to send it first.
    pub init: Vec<String>,
    /// How long it may take when no clock runs.
    pub timeout: Option<Duration>,
    /// The limits of its search, of which each protocol can pass on some.
    pub limits: Settings,
    /// Those of these options that decide its play, as they were typed.
    pub written: String,
    /// Files of its folder that it is to see with these contents, by name.
    pub files: BTreeMap<String, String>,
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Gtp => "GTP",
            Self::NBoard => "NBoard",
        })
    }
}

/// An outside program that has been found on disk.
#[derive(Clone)]
pub struct Program {
    name: String,
    identity: String,
    pub(crate) protocol: Protocol,
    executable: PathBuf,
    arguments: Vec<String>,
    folder: PathBuf,
    /// The folder that it runs in instead, if files are replaced.
    overlay: Option<Arc<TempDir>>,
    options: ProgramOptions,
    log: Option<Log>,
}

/// Why a program that runs will not play.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unfit {
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error("{0}")]
    Refuses(String),
}

/// An engine that is a running program.
pub(crate) trait Client: Engine + Sized {
    fn new(program: &Program, process: Process) -> Self;

    fn program(&self) -> &Program;

    fn process(&mut self) -> &mut Process;

    /// The first exchange, which settles that the program can play the game within its limits.
    fn greet(&mut self, rules: &Rules) -> Result<(), Unfit>;
}

impl Program {
    /// Finds the program, and takes the fingerprints of its files, unless they are `known`.
    pub fn new(
        name: String,
        protocol: Protocol,
        options: ProgramOptions,
        log: Option<Log>,
        known: &mut HashMap<PathBuf, String>,
    ) -> Result<Self, StartError> {
        let failure = |why| StartError(format!("cannot start {name}: {why}"));
        let (folder, arguments) = (options.folder.clone(), options.command[1..].to_vec());
        let executable = find(&options.command[0], &folder).map_err(failure)?;
        let pinned = pin(&executable, &arguments, &folder, known).map_err(failure)?;
        let overlay =
            (!options.files.is_empty()).then(|| overlay::overlay(&folder, &options.files));
        let overlay = overlay.transpose().map_err(|why| failure(why.to_string()))?.map(Arc::new);
        let identity =
            format!("{}={pinned}{}", protocol.to_string().to_lowercase(), options.written);
        Ok(Self { name, identity, protocol, executable, arguments, folder, overlay, options, log })
    }

    /// The deadline of an answer that is asked for now.
    pub(crate) fn deadline(&self, clock: Option<Clock>) -> Deadline {
        let patience = self.options.timeout.unwrap_or(PATIENCE);
        let thinking = self.options.limits.time.unwrap_or_default();
        let off_the_clock = || Deadline::patience(patience + thinking);
        clock.map_or_else(off_the_clock, |clock| Deadline::clock(clock.remaining))
    }

    pub(crate) fn launch<C: Client>(&self, rules: &Rules) -> Result<C, StartError> {
        let failure = |why: String| StartError(format!("cannot start {}: {why}", self.name));
        let mut command = Command::new(&self.executable);
        let folder = self.overlay.as_deref().map_or(&*self.folder, TempDir::path);
        command.args(&self.arguments).current_dir(folder);
        let process = Process::spawn(command, self.log.as_ref().map(|log| log.process(&self.name)));
        let unrunnable = |error| failure(format!("{}: {error}", self.executable.display()));
        let mut client = C::new(self, process.map_err(unrunnable)?);
        let why = match client.greet(rules) {
            Ok(()) => return Ok(client),
            Err(Unfit::Fault(fault @ Fault::Hang(_))) => format!(
                "it {fault}; check that it speaks {} and flushes its output, or raise timeout=",
                self.protocol
            ),
            Err(why) => format!("it {why}"),
        };
        let stderr = client.process().stderr();
        let heading = if stderr.is_empty() { "" } else { "\nIts stderr ends with:\n  " };
        Err(failure(why + heading + &stderr.join("\n  ")))
    }
}

impl Player for Program {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn named_files(&self) -> Vec<PathBuf> {
        self.files_in_arguments()
    }

    fn input_files(&self, rules: &Rules) -> Vec<PathBuf> {
        self.files_only_read(rules)
    }

    fn clock(&self) -> Option<Clock> {
        self.options.limits.clock
    }

    fn start(&self, rules: &Rules) -> Result<Box<dyn Engine>, StartError> {
        Ok(match self.protocol {
            Protocol::Gtp => Box::new(self.launch::<Gtp>(rules)?),
            Protocol::NBoard => Box::new(self.launch::<NBoard>(rules)?),
        })
    }
}

/// The executable that a shell in `folder` would run, else the one that it would run here.
fn find(program: &str, folder: &Path) -> Result<PathBuf, String> {
    if !folder.is_dir() {
        return Err(format!("dir={} is not a folder", folder.display()));
    }
    let from = |folder: &Path| {
        let folder = std::path::absolute(folder).ok()?;
        std::path::absolute(which::which_in(program, std::env::var_os("PATH"), folder).ok()?).ok()
    };
    from(folder).or_else(|| from(Path::new("."))).ok_or_else(|| {
        let is_bare = Path::new(program).components().count() == 1;
        match (is_bare, folder.join(program).is_file()) {
            (true, true) => format!("{program} is not on the PATH; write ./{program}"),
            (true, false) => format!("{program} is not on the PATH; give its whole path"),
            (false, true) => format!("{program} is not executable; make it so with chmod +x"),
            (false, false) => format!("there is no program {program}"),
        }
    })
}

/// The command line with each file in it, such as a script, replaced by its fingerprint.
fn pin(
    executable: &Path,
    arguments: &[String],
    folder: &Path,
    known: &mut HashMap<PathBuf, String>,
) -> Result<String, String> {
    let mut of_file = |file: &Path| {
        if !known.contains_key(file) {
            known.insert(file.into(), fingerprint_file(file).map_err(|error| error.to_string())?);
        }
        Ok::<_, String>(known[file].clone())
    };
    let mut words = vec![of_file(executable)?];
    for argument in arguments {
        let file = folder.join(argument);
        words.push(if file.is_file() { of_file(&file)? } else { argument.clone() });
    }
    Ok(shlex::try_join(words.iter().map(String::as_str)).expect("a spec holds no NUL"))
}
