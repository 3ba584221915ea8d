//! Who is who in results from many files.
//!
//! A name is not enough: one may have stood for several engines, or for one in several games. A
//! record that knows less of a player joins the one who fits it, if only one does.

use std::collections::HashMap;

use outflank_rules::Rules;

/// So much of a setting is enough to know it by.
const LABEL_CHARS: usize = 24;

/// A player, as far as one record tells.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mention {
    pub name: String,
    pub game: Option<Rules>,
    /// The id of the engine.
    pub engine: Option<String>,
}

/// The different mentions so far, by number.
#[derive(Default)]
pub(crate) struct Roster {
    mentions: Vec<Mention>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Mention {
    /// Whether `other` says all that this does, and more.
    fn is_part_of(&self, other: &Self) -> bool {
        self != other
            && (self.game.is_none() || self.game == other.game)
            && (self.engine.is_none() || self.engine == other.engine)
    }
}

impl Roster {
    pub fn len(&self) -> usize {
        self.mentions.len()
    }

    /// The number of a mention, which may be new.
    pub fn number(&mut self, mention: Mention) -> usize {
        let namesakes = self.by_name.entry(mention.name.clone()).or_default();
        namesakes.iter().copied().find(|&known| self.mentions[known] == mention).unwrap_or_else(
            || {
                namesakes.push(self.mentions.len());
                self.mentions.push(mention);
                self.mentions.len() - 1
            },
        )
    }

    /// The players' names, all different, and the player of each mention. `identity` spells out
    /// the id of an engine, if it can.
    pub fn players<'a>(
        &self,
        identity: impl Fn(&str) -> Option<&'a str>,
    ) -> (Vec<String>, Vec<usize>) {
        let owners: Vec<_> = (0..self.len()).map(|number| self.owner(number)).collect();
        let players: Vec<_> = (0..self.len()).filter(|&number| owners[number] == number).collect();
        let mut names: Vec<String> = Vec::new();
        for &player in &players {
            let mention = &self.mentions[player];
            let others =
                self.by_name[&mention.name].iter().filter(|&&it| owners[it] == it && it != player);
            let others: Vec<_> = others.map(|&other| &self.mentions[other]).collect();
            let mut name = label(mention, &others, &identity);
            if !others.is_empty() && (names.contains(&name) || self.by_name.contains_key(&name)) {
                name += &format!(" #{}", names.len() + 1);
            }
            names.push(name);
        }
        (names, owners.iter().map(|owner| players.partition_point(|it| it < owner)).collect())
    }

    /// The mention that says most of the same player.
    fn owner(&self, number: usize) -> usize {
        let fuller = |number: usize| {
            let mention = &self.mentions[number];
            let namesakes = self.by_name[&mention.name].iter().copied();
            namesakes.filter(move |&other| mention.is_part_of(&self.mentions[other]))
        };
        let mut fullest = fuller(number).filter(|&other| fuller(other).next().is_none());
        fullest.next().filter(|_| fullest.next().is_none()).unwrap_or(number)
    }
}

/// A player's name, with what differs from the `others` who have it.
fn label<'a>(
    player: &Mention,
    others: &[&Mention],
    identity: impl Fn(&str) -> Option<&'a str>,
) -> String {
    let settings = |mention: &Mention| -> Vec<String> {
        let Some(id) = &mention.engine else { return vec!["engine unknown".to_owned()] };
        identity(id).unwrap_or(id).split(',').map(str::to_owned).collect()
    };
    let mut parts = Vec::new();
    if others.iter().any(|other| other.game != player.game) {
        parts.push(player.game.as_ref().map_or("game unknown".to_owned(), Rules::to_string));
    }
    let rivals: Vec<_> =
        others.iter().filter(|it| it.game == player.game).map(|it| settings(it)).collect();
    let differs = |setting: &String| rivals.iter().any(|rival| !rival.contains(setting));
    parts.extend(
        settings(player).into_iter().filter(differs).map(|it| format!("{it:.LABEL_CHARS$}")),
    );
    match (others, &parts[..]) {
        ([], _) => player.name.clone(),
        (_, []) => format!("{} (defaults)", player.name),
        _ => format!("{} ({})", player.name, parts.join(", ")),
    }
}
