//! Which players are versions of one engine, by their names.

use std::collections::BTreeMap;

use super::Standing;

/// Each engine that has several versions in `pool`, with those from the oldest on.
pub(super) fn families(pool: &[Standing]) -> Vec<(String, Vec<&Standing>)> {
    let mut families = BTreeMap::<_, Vec<_>>::new();
    for player in pool {
        let (family, version) = split(&player.name);
        families.entry(family).or_default().push((version, player));
    }
    let ordered = |(family, mut members): (String, Vec<(&str, _)>)| {
        // The name of a commit says nothing of its age, but the order in which they joined does.
        let are_numbered = members.iter().all(|(version, _)| numbers(version).is_some());
        members.sort_by_key(|&(version, player): &(_, &Standing)| {
            (numbers(version).filter(|_| are_numbered), player.number)
        });
        (family, members.into_iter().map(|(_, player)| player).collect())
    };
    families.into_iter().filter(|(_, members)| members.len() > 1).map(ordered).collect()
}

/// A name without its version, and the version: the last word before any keys, if it has a digit.
/// What tells namesakes apart, `#2` or a remark in brackets, belongs to neither.
fn split(name: &str) -> (String, &str) {
    let name = name.split(" (").next().unwrap_or(name);
    let name =
        name.rsplit_once('#').filter(|it| it.1.parse::<u32>().is_ok()).map_or(name, |it| it.0);
    let (engine, keys) = name.split_at(name.find(',').unwrap_or(name.len()));
    let start = engine.rfind(['-', '_', ' ', '@', '/']).map_or(0, |separator| separator + 1);
    let (stem, word) = engine.split_at(start);
    match word.find(|c: char| c.is_ascii_digit()) {
        None => (name.to_owned(), ""),
        Some(digit) if stem.is_empty() => (format!("{}{keys}", &word[..digit]), &word[digit..]),
        Some(_) => (format!("{}{keys}", &stem[..start - 1]), word),
    }
}

/// The parts of a version such as `v1.10`.
fn numbers(version: &str) -> Option<Vec<u32>> {
    version.trim_start_matches('v').split_terminator('.').map(|part| part.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_grouped_and_ordered() {
        let names = [
            "edax-4.10",
            "edax-4.9",
            "dev",
            "other",
            "dev#2",
            "a/gen-0002,depth=2",
            "a/gen-0001,depth=2",
            "a/gen-0001,depth=3",
            "x@f3a",
            "x@09c",
            "v2",
            "v1",
        ];
        let player = |(number, name): (usize, &str)| Standing {
            name: name.into(),
            elo: None,
            elo_error: None,
            games: 0,
            score: None,
            pool: 1,
            number,
        };
        let pool: Vec<_> = names.into_iter().enumerate().map(player).collect();
        let numbers = |(family, members): (String, Vec<&Standing>)| {
            format!("{family} {:?}", members.iter().map(|it| it.number).collect::<Vec<_>>())
        };
        let found: Vec<_> = families(&pool).into_iter().map(numbers).collect();
        assert_eq!(
            found,
            ["a/gen,depth=2 [6, 5]", "dev [2, 4]", "edax [1, 0]", "v [11, 10]", "x [8, 9]"]
        );
    }
}
