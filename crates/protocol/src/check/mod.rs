//! Trials that tell an engine's author what is wrong with its protocol.

mod gtp;
mod nboard;
mod play;

use outflank_engine::Fault;
use outflank_rules::Rules;
use serde::Serialize;

use crate::client::{Client, Gtp, NBoard};
use crate::{Program, Protocol};

/// How a trial went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// As the protocol asks.
    Ok,
    /// Matches work, but not with every option, or not under every other controller.
    Warning,
    /// The engine would not start, or would forfeit games.
    Failed,
}

/// The result of one trial.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// What the engine should do.
    pub check: &'static str,
    /// Whether it does.
    pub status: Status,
    /// What it does instead; empty if all is well.
    pub detail: String,
}

/// What an engine did wrong, in words.
struct Flaw(String);

impl From<Fault> for Flaw {
    fn from(fault: Fault) -> Self {
        Self(format!("it {fault}"))
    }
}

struct Trial<C> {
    check: &'static str,
    /// The status of an engine that does not pass.
    weight: Status,
    run: fn(&mut C, &Rules) -> Result<(), Flaw>,
}

impl<C> Trial<C> {
    fn must(check: &'static str, run: fn(&mut C, &Rules) -> Result<(), Flaw>) -> Self {
        Self { check, weight: Status::Failed, run }
    }

    fn should(check: &'static str, run: fn(&mut C, &Rules) -> Result<(), Flaw>) -> Self {
        Self { check, weight: Status::Warning, run }
    }
}

impl Program {
    /// Puts the program through the trials of its protocol, and reports each as it ends.
    pub fn check(&self, rules: &Rules, report: &mut dyn FnMut(Finding)) {
        match self.protocol {
            Protocol::Gtp => self.try_all::<Gtp>(rules, gtp::trials(), report),
            Protocol::NBoard => self.try_all::<NBoard>(rules, nboard::trials(), report),
        }
    }

    /// Each trial has a process of its own, so that one flaw does not show as several.
    fn try_all<C: Client>(
        &self,
        rules: &Rules,
        of_protocol: Vec<Trial<C>>,
        report: &mut dyn FnMut(Finding),
    ) {
        let first = Trial::must("starts and accepts the game", |_, _| Ok(()));
        let last = Trial::should("ends when its input does", ends_with_input);
        let trials = [first].into_iter().chain(play::trials(rules)).chain(of_protocol);
        for Trial { check, weight, run } in trials.chain([last]) {
            let (status, detail) = match self.launch(rules).map(|mut it| run(&mut it, rules)) {
                Ok(Ok(())) => (Status::Ok, String::new()),
                Ok(Err(Flaw(detail))) => (weight, detail),
                Err(why) => {
                    return report(Finding { check, status: Status::Failed, detail: why.0 });
                }
            };
            report(Finding { check, status, detail });
        }
    }
}

fn ends_with_input(client: &mut impl Client, _: &Rules) -> Result<(), Flaw> {
    let flaw = || Flaw("it went on running; exit at the end of stdin, as on `quit`".into());
    client.process().hang_up().then_some(()).ok_or_else(flaw)
}
