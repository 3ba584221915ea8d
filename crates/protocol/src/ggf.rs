//! A game of NBoard's protocol: GGF, of which the clocks matter too.

use std::time::Duration;

use outflank_engine::Clock;
use outflank_game::Color;
pub use outflank_records::ggf::move_text;
use outflank_records::{Details, Record, ggf};
use outflank_rules::{Board, Rules};
use outflank_text::excerpt;

use crate::sides::Sides;
use crate::words::{parse_seconds, seconds};

/// A game at its end.
#[derive(Clone)]
pub struct Game {
    pub board: Board,
    pub clocks: Sides<Option<Clock>>,
}

impl Game {
    /// A game of `rules` in GGF, or what is wrong with it. It began with `clock` unless it says.
    pub fn read(text: &str, rules: &Rules, clock: Option<Clock>) -> Result<Self, String> {
        let mut clocks = Sides::both(clock);
        let mut watch = |name: &str, value: &str, after: Option<&Board>| {
            let wrong = |why| format!("{}: {why}", excerpt(&format!("{name}[{value}]")));
            let stated = || self::clock(value).map_err(wrong);
            match (name, after) {
                (_, Some(board)) => charge(&mut clocks[!board.side()], value),
                ("TI", _) => clocks = Sides::both(stated()?.or(clocks[Color::Black])),
                ("TB", _) => clocks[Color::Black] = stated()?,
                ("TW", _) => clocks[Color::White] = stated()?,
                _ => {}
            }
            Ok(())
        };
        let board = ggf::read(text, rules, &mut watch)?.board;
        if board.rules() != rules {
            return Err(format!("this engine was started to play {rules}"));
        }
        Ok(Self { board, clocks })
    }

    /// Plays `move/eval/seconds`, of which the last two may be left out, as may a forced pass.
    pub fn play(&mut self, text: &str) -> Result<(), String> {
        ggf::play(&mut self.board, text)?;
        charge(&mut self.clocks[!self.board.side()], text);
        Ok(())
    }
}

/// Takes the seconds of `move/eval/seconds` off the mover's clock.
fn charge(clock: &mut Option<Clock>, text: &str) {
    if let (Some(clock), Some(took)) = (clock, text.split('/').nth(2).and_then(time)) {
        clock.remaining = (clock.remaining + clock.increment).saturating_sub(took);
    }
}

/// The clock of `main/increment/grace`; no main time means no clock.
fn clock(value: &str) -> Result<Option<Clock>, String> {
    // After a comma a part may say for how many moves it holds.
    let mut parts = value.split('/').map(|part| part.split(',').next().unwrap_or_default().trim());
    let mut next = || match parts.next() {
        None | Some("") => Ok(Duration::ZERO),
        Some(part) => time(part).ok_or("write a time as minutes:seconds"),
    };
    let clock = Clock { remaining: next()?, increment: next()? };
    Ok(Some(clock).filter(|clock| !clock.remaining.is_zero()))
}

/// The time of `[[hours:]minutes:]seconds`.
fn time(text: &str) -> Option<Duration> {
    let add = |sum: f64, part| Some(60.0 * sum + parse_seconds(part)?.as_secs_f64());
    text.split(':').try_fold(0.0, add).and_then(seconds)
}

/// A game of Othello after whose moves the player to move has `clock`.
///
/// NTest takes a time with a fraction for days. So the game begins with whole seconds, and each
/// move is said to take what it earns, but for the player's last, which takes the excess too.
pub fn write(board: &Board, clock: Option<Clock>) -> String {
    let whole = clock.map(|Clock { remaining, increment }| {
        // No time at all would mean no clock.
        let main = remaining.as_secs_f64().ceil().max(1.0);
        (main as u64, increment.as_secs(), main - remaining.as_secs_f64())
    });
    let times = whole
        .map(|(main, increment, _)| format!("TI[{}/{}]", time_text(main), time_text(increment)));
    let took = |ply: usize| {
        let Some((_, increment, excess)) = whole else { return String::new() };
        let excess = if ply + 2 == board.moves().len() { excess } else { 0.0 };
        format!("//{}", ((increment as f64 + excess) * 1e3).round() / 1e3)
    };
    let [black, white, site] = ["black", "white", "Outflank"].map(|name| Some(name.to_owned()));
    let details = Details { black, white, site, ..Details::default() };
    let record = Record { details, ..board.clone().into() };
    ggf::write(&record, &times.unwrap_or_default(), &took)
        .expect("the protocol is only spoken for games that GGF holds")
}

fn time_text(seconds: u64) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Game, String> {
        Game::read(text, &Rules::othello(), None)
    }

    fn clock(remaining: u64, increment: u64) -> Option<Clock> {
        let [remaining, increment] = [remaining, increment].map(Duration::from_millis);
        Some(Clock { remaining, increment })
    }

    #[test]
    fn reads_a_game_with_its_clocks() {
        let rows = "-------- -------- -------- ---O*--- ---*O--- -------- -------- --------";
        let tags = "GM[Othello]PB[a;)]TB[05:00//02:00]TW[1:00:00/0:02]TY[s8r18]RE[?]";
        let game = read(&format!("1 (;{tags}BO[8 {rows} *] B[d3//0.01]W[C5/-2.39/1.5]B[f6];)"));
        let Game { board, clocks } = game.unwrap();
        assert_eq!(board.transcript(), "d3c5f6");
        assert_eq!(clocks[Color::Black], clock(299_990, 0));
        assert_eq!(clocks[Color::White], clock(3_600_500, 2000));
    }

    #[test]
    fn what_is_written_reads_back() {
        let start = format!("XO{}XO------ O", "-".repeat(54));
        let board = Rules::othello().parse_transcript(&format!("{start};c1")).unwrap();
        let text = write(&board, clock(61_250, 2500));
        assert!(
            text.contains("TI[1:02/0:02]") && text.ends_with("W[PA//2.75]B[C1//2];)"),
            "{text}"
        );
        let game = read(&text).unwrap();
        assert_eq!((game.board.transcript(), game.board.moves().len()), (board.transcript(), 2));
        assert_eq!(game.clocks[Color::White], clock(61_250, 2000));
    }

    #[test]
    fn says_what_is_wrong() {
        for (text, words) in [
            ("f5", "begins with"),
            ("(;B[f5]W[d", "cut off"),
            ("(;B[a1];)", "move 1: a1 is not legal"),
            ("(;TY[8a];)", "started to play othello"),
            ("(;BO[4 ---- -O*- -*O- ---- *];)", "started to play othello"),
            ("(;TI[soon];)", "minutes:seconds"),
        ] {
            let error = read(text).err().unwrap();
            assert!(error.contains(words), "{text}: {error}");
        }
    }
}
