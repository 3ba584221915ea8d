//! A chunk's payload: games as planes of like bytes, which Zstandard's entropy coder packs well.
//!
//! `docs/formats.md` gives the layout.

use outflank_game::{Cell, Margin, Move};
use outflank_store::{unzigzag, zigzag};

use crate::{GameRecord, Ply};

/// Two bytes each for the number of plies, the margin and the hole.
const GAME_BYTES: usize = 6;
const NO_HOLE: u16 = u16::MAX;

const PASS: u8 = 1;
const SHIFT: u8 = 2;
const SCORED: u8 = 4;
const RANDOM: u8 = 8;
const EXACT: u8 = 16;
const ALL_FLAGS: u8 = PASS | SHIFT | SCORED | RANDOM | EXACT;

/// The payload of these games.
pub fn encode(games: &[GameRecord]) -> Vec<u8> {
    let plies: usize = games.iter().map(|game| game.plies.len()).sum();
    let mut payload = Vec::with_capacity(GAME_BYTES * games.len() + 5 * plies);
    for game in games {
        let length = u16::try_from(game.plies.len()).expect("the rules limit a game's length");
        let hole = game.hole.map_or(NO_HOLE, |hole| hole.byte().into());
        payload.extend([length, game.margin as u16, hole].map(u16::to_le_bytes).as_flattened());
    }
    let table = payload.len();
    payload.resize(table + 4 * plies, 0);
    let (flags, rest) = payload[table..].split_at_mut(plies);
    let (cells, rest) = rest.split_at_mut(plies);
    let (lows, highs) = rest.split_at_mut(plies);
    let mut slots = flags.iter_mut().zip(cells).zip(lows.iter_mut().zip(highs));
    let mut origins = Vec::new();
    for game in games {
        let mut expected = 0_i16;
        for (ply, ((flags, cell), (low, high))) in game.plies.iter().zip(&mut slots) {
            (*flags, *cell) = match ply.mv {
                Move::Place(cell) => (0, cell.byte()),
                Move::Pass => (PASS, 0),
                Move::Shift { from, to } => {
                    origins.push(from.byte());
                    (SHIFT, to.byte())
                }
            };
            *flags |= (SCORED * u8::from(ply.score.is_some()))
                | (RANDOM * u8::from(ply.random))
                | (EXACT * u8::from(ply.exact));
            let score = ply.score.unwrap_or(expected);
            [*low, *high] = zigzag(score.wrapping_sub(expected)).to_le_bytes();
            expected = score.wrapping_neg();
        }
    }
    payload.extend(origins);
    payload
}

/// The `count` games numbered from `first`, or `None` if the payload is not laid out as theirs.
pub(crate) fn decode(
    payload: &[u8],
    first: u64,
    count: usize,
) -> Option<impl Iterator<Item = GameRecord>> {
    let (table, rest) = payload.split_at_checked(count.checked_mul(GAME_BYTES)?)?;
    let rows = table.as_chunks::<GAME_BYTES>().0.iter().map(|row| {
        std::array::from_fn::<_, 3, _>(|at| u16::from_le_bytes([row[2 * at], row[2 * at + 1]]))
    });
    let plies = rows.clone().map(|[length, ..]| usize::from(length)).sum();
    let mut planes = Planes::split(rest, plies)?;
    let is_sound = rows.clone().all(|[.., hole]| hole == NO_HOLE || hole <= u8::MAX.into());
    let game = move |([length, margin, hole], number): ([u16; 3], u64)| {
        let (hole, margin) =
            (hole.try_into().ok().map(Cell::from_byte), Margin::from(margin as i16));
        GameRecord { number, hole, plies: planes.take(length.into()), margin }
    };
    is_sound.then(|| rows.zip(first..).map(game))
}

/// The plies that have not been read yet.
struct Planes<'a> {
    flags: &'a [u8],
    cells: &'a [u8],
    lows: &'a [u8],
    highs: &'a [u8],
    origins: &'a [u8],
}

impl<'a> Planes<'a> {
    /// All checks are made here, in loops that vectorise, so that [`Planes::take`] needs none.
    fn split(bytes: &'a [u8], plies: usize) -> Option<Self> {
        let (flags, rest) = bytes.split_at_checked(plies)?;
        let (cells, rest) = rest.split_at_checked(plies)?;
        let (lows, rest) = rest.split_at_checked(plies)?;
        let (highs, origins) = rest.split_at_checked(plies)?;
        let used = flags.iter().fold(0, |used, flags| used | flags);
        let shifts = flags.iter().filter(|&&flags| flags & SHIFT != 0).count();
        let sound = used & !ALL_FLAGS == 0 && shifts == origins.len();
        sound.then_some(Self { flags, cells, lows, highs, origins })
    }

    fn take(&mut self, length: usize) -> Vec<Ply> {
        let [flags, cells, lows, highs] =
            [&mut self.flags, &mut self.cells, &mut self.lows, &mut self.highs]
                .map(|plane| plane.split_off(..length).expect("the lengths add up"));
        let mut expected = 0_i16;
        let ply = |at: usize| {
            let (flags, cell) = (flags[at], Cell::from_byte(cells[at]));
            let mv = match flags & (PASS | SHIFT) {
                0 => Move::Place(cell),
                PASS => Move::Pass,
                _ => {
                    let from = self.origins.split_off_first().expect("the shifts were counted");
                    Move::Shift { from: Cell::from_byte(*from), to: cell }
                }
            };
            let score = expected.wrapping_add(unzigzag(u16::from_le_bytes([lows[at], highs[at]])));
            expected = score.wrapping_neg();
            let score = (flags & SCORED != 0).then_some(score);
            Ply { mv, score, random: flags & RANDOM != 0, exact: flags & EXACT != 0 }
        };
        (0..length).map(ply).collect()
    }
}

#[cfg(test)]
mod tests {
    use outflank_game::random::stream;
    use rand::RngExt;

    use super::*;

    fn decoded(payload: &[u8], first: u64, count: usize) -> Option<Vec<GameRecord>> {
        decode(payload, first, count).map(Iterator::collect)
    }

    /// Games that use every field to its limits, and obey no rules.
    fn arbitrary_games() -> Vec<GameRecord> {
        let game = |number| {
            let mut random = stream(1, "planes", number);
            let hole = random.random_bool(0.5).then(|| Cell::from_byte(random.random()));
            let (margin, length) = (random.random_range(-256..=256), random.random_range(0..20));
            let ply = |_| {
                let [from, to] = random.random::<[u8; 2]>().map(Cell::from_byte);
                let moves = [Move::Place(to), Move::Shift { from, to }, Move::Pass];
                let scores = [None, Some(random.random()), Some(i16::MIN), Some(i16::MAX)];
                Ply {
                    mv: moves[random.random_range(0..moves.len())],
                    score: scores[random.random_range(0..scores.len())],
                    random: random.random(),
                    exact: random.random(),
                }
            };
            GameRecord { number, hole, plies: (0..length).map(ply).collect(), margin }
        };
        (5..55).map(game).collect()
    }

    #[test]
    fn games_read_back() {
        let games = arbitrary_games();
        assert_eq!(decoded(&encode(&games), 5, games.len()), Some(games));
    }

    #[test]
    fn no_other_payload_passes_for_the_same_games() {
        let games = arbitrary_games();
        let payload = encode(&games);
        for length in 0..payload.len() {
            assert_eq!(decoded(&payload[..length], 5, games.len()), None, "{length} bytes");
        }
        assert_eq!(decoded(&payload, 5, usize::MAX), None);
        let plies: usize = games.iter().map(|game| game.plies.len()).sum();
        for at in 0..GAME_BYTES * games.len() + plies {
            let mut changed = payload.clone();
            changed[at] ^= 0x82;
            assert_ne!(decoded(&changed, 5, games.len()).as_ref(), Some(&games), "byte {at}");
        }
    }
}
