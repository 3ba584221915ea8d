//! The players of a rating list that grows.
//!
//! A member is known by all that decides its play, so a rebuilt program joins as a new one. Members
//! keep their names and places for good, and their games when they can no longer be started.

use std::sync::Arc;

use outflank_arena::Settings;
use outflank_engine::{Clock, Crowding, Engine, Player, StartError, pinned_inputs};
use outflank_players::Spec;

use crate::ops::prelude::*;

/// A player under its name in a folder.
#[derive(Clone)]
pub struct Member {
    pub name: String,
    identity: String,
    /// Its ENGINE, with the keys that it took from `each`.
    pub engine: Option<String>,
    /// Unless it cannot be started any more.
    pub player: Option<Arc<dyn Player>>,
}

impl Member {
    pub fn new(player: Arc<dyn Player>, engine: String) -> Self {
        let (name, identity) = (player.name(), player.identity());
        Self { name, identity, engine: Some(engine), player: Some(player) }
    }

    fn is(&self, player: &dyn Player, stored: &Settings, folder: &Path) -> bool {
        let inputs = stored.inputs.get(&self.name).map_or(&[][..], Vec::as_slice);
        player.identity() == self.identity
            && pinned_inputs(player, &stored.game, folder, Some(inputs)).is_ok()
    }

    /// The player of its stored ENGINE, if that still is what it was. A folder may come from
    /// anyone, so it never makes us run a program that the command does not name.
    fn recall(&self, stored: &Settings, folder: &Path) -> Option<Arc<dyn Player>> {
        let spec = self.engine.as_ref()?.parse::<Spec>().ok().filter(|spec| !spec.is_program())?;
        let player = engines::one(&spec, Some(&stored.game)).ok()?.1.player();
        self.is(&*player, stored, folder).then_some(player)
    }
}

impl Player for Member {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn clock(&self) -> Option<Clock> {
        self.player.as_ref()?.clock()
    }

    fn crowding(&self) -> Crowding {
        self.player.as_ref().map_or(Crowding::Indifferent, |player| player.crowding())
    }

    fn start(&self, rules: &Rules) -> Result<Box<dyn Engine>, StartError> {
        self.player.as_ref().expect("absent members are in no open pairing").start(rules)
    }
}

/// Gives the `members` of a match their `stored` names, where they are the same engines by another.
pub fn keep_names(members: &mut [Member], stored: &Settings) {
    for (member, name) in members.iter_mut().zip(&stored.players) {
        if stored.identities.get(name) == Some(&member.identity) {
            member.name.clone_from(name);
        }
    }
}

/// The members of the list that is `stored` in `folder` once the `given` ones have joined it, and
/// the place of each of those.
pub fn joined(given: Vec<Member>, stored: &Settings, folder: &Path) -> (Vec<Member>, Vec<usize>) {
    let member = |name: &String| Member {
        name: name.clone(),
        identity: stored.identities.get(name).cloned().unwrap_or_default(),
        engine: stored.engines.get(name).cloned(),
        player: None,
    };
    let mut members: Vec<_> = stored.players.iter().map(member).collect();
    let mut places = vec![None; given.len()];
    // Namesakes go first, as two members may play alike.
    for needs_name in [true, false] {
        for (place, given) in places.iter_mut().zip(&given).filter(|it| it.0.is_none()) {
            let player = given.player.as_deref().expect("the command's engines are here");
            *place = members.iter().position(|member| {
                member.player.is_none()
                    && (member.name == given.name || !needs_name)
                    && member.is(player, stored, folder)
            });
            place.iter().for_each(|&place| members[place].player = given.player.clone());
        }
    }
    for member in members.iter_mut().filter(|member| member.player.is_none()) {
        member.player = member.recall(stored, folder);
    }
    let mut join = |given: Member| {
        let numbered = (2..).map(|count| format!("{}#{count}", given.name));
        let is_free = |name: &String| members.iter().all(|member| member.name != *name);
        let name = [given.name.clone()].into_iter().chain(numbered).find(is_free);
        members.push(Member { name: name.expect("the numbers do not end"), ..given });
        members.len() - 1
    };
    let places = places.into_iter().zip(given).map(|(place, it)| place.unwrap_or_else(|| join(it)));
    let places = places.collect();
    (members, places)
}
