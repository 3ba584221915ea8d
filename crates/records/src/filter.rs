//! Choosing games by player, event and date.

use std::collections::BTreeSet;

use outflank_game::Color;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::{Details, Entry, Period};

/// So many names are offered in place of one that no game has.
const MOST_OFFERED: usize = 8;
/// The least Jaro-Winkler similarity of a word to its misspelling.
const ALIKE: f64 = 0.92;

/// Which games to take. A game must meet all that is given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// The whole name of either player, in any case, accents and order of words. A part of a name
    /// would mix up those who share it.
    pub player: Option<String>,
    /// Words that the name of the event has.
    pub event: Option<String>,
    /// When it was played.
    pub date: Option<Period>,
}

/// The words of a name in order of the alphabet, without case, accents and the marks between them.
fn words(name: &str) -> Vec<String> {
    // Other scripts stay as they are, since many of their names would get one Latin spelling.
    let latin = |c: char| deunicode::deunicode_char(c).filter(|_| c < '\u{250}');
    let letters = name.nfkd().filter(|&c| !is_combining_mark(c));
    let plain: String = letters.map(|c| latin(c).map_or(c.into(), String::from)).collect();
    let plain = plain.to_lowercase();
    let words = plain.split(|c: char| c.is_whitespace() || ",.:;_-'’\"()/".contains(c));
    let mut words: Vec<_> = words.filter(|word| !word.is_empty()).map(String::from).collect();
    // The order of numbers matters, as in the versions 1.2 and 2.1.
    words.sort_by_cached_key(|word| (!word.contains(char::is_numeric)).then(|| word.clone()));
    words
}

impl Details {
    /// The colours of the player who has this name, as [`Filter::player`] compares names.
    pub fn sides_of(&self, player: &str) -> Vec<Color> {
        let wanted = words(player);
        let sides = [(Color::Black, &self.black), (Color::White, &self.white)].into_iter();
        let is_theirs =
            |name: &Option<String>| name.as_deref().is_some_and(|it| words(it) == wanted);
        sides.filter(|(_, name)| is_theirs(name)).map(|(side, _)| side).collect()
    }
}

impl Filter {
    /// Whether it takes everything.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether it takes an entry, or why that cannot be told.
    pub(crate) fn takes(&self, entry: &Entry) -> Result<bool, String> {
        let Entry::Game(game) = entry else { return Ok(self.is_empty()) };
        let Details { event, date, .. } = &game.details;
        let is_of_event = |wanted: &String| {
            let own = words(event.as_deref().unwrap_or(""));
            let wanted = words(wanted);
            !wanted.is_empty() && wanted.iter().all(|word| own.contains(word))
        };
        if self.player.as_ref().is_some_and(|name| game.details.sides_of(name).is_empty())
            || !self.event.as_ref().is_none_or(is_of_event)
        {
            return Ok(false);
        }
        match (self.date, date) {
            (Some(period), Some(date)) => period.holds(date).ok_or_else(|| {
                format!("its date, {date:?}, does not tell whether it is within ‹date›")
            }),
            (period, _) => Ok(period.is_none()),
        }
    }
}

/// What a [`Filter`] has passed over, and the names in it that may have been meant.
#[derive(Default)]
pub(crate) struct PassedOver {
    pub records: u64,
    names: BTreeSet<String>,
}

impl PassedOver {
    pub fn add(&mut self, filter: &Filter, entry: &Entry) {
        self.records += 1;
        let Entry::Game(game) = entry else { return };
        let Details { black, white, event, .. } = &game.details;
        for (wanted, name) in
            [(&filter.player, black), (&filter.player, white), (&filter.event, event)]
        {
            let Some((wanted, name)) = wanted.as_ref().zip(name.as_ref()) else { continue };
            let own = words(name);
            let is_near =
                |word: &String| own.iter().any(|it| strsim::jaro_winkler(it, word) >= ALIKE);
            if self.names.len() < MOST_OFFERED && words(wanted).iter().all(is_near) {
                self.names.insert(name.clone());
            }
        }
    }

    /// What to say when no game was taken.
    pub fn explain(&self, filter: &Filter) -> String {
        let given = [
            filter.player.as_ref().map(|name| format!("‹player› {name:?}")),
            filter.event.as_ref().map(|name| format!("‹event› {name:?}")),
            filter.date.map(|_| "‹date›".to_owned()),
        ];
        let given = Vec::from_iter(given.into_iter().flatten()).join(" and ");
        let names = Vec::from_iter(self.names.iter().map(|name| format!("{name:?}"))).join(", ");
        let offer =
            if names.is_empty() { names } else { format!("; its nearest names are {names}") };
        format!("no game matches {given}{offer}")
    }
}
