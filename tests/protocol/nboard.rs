//! `outflank nboard`.

use crate::common::Scratch;
use crate::{Server, white_must_pass};

/// The shortest game but for its last move, `e7`, which takes all discs.
const NEARLY_WON: &str = "B[F5]W[D6]B[C5]W[F4]B[E3]W[F6]B[G5]W[E6]";

fn start(arguments: &str, tags: &str) -> (Scratch, Server) {
    let scratch = Scratch::new();
    let mut server = Server::start(&scratch, &format!("nboard {arguments}"));
    server.send(&format!("nboard 2\nset contempt 0\nset game (;GM[Othello]{tags};)"));
    (scratch, server)
}

impl Server {
    /// The answer to `go`, after the `===`.
    fn go(&mut self) -> String {
        self.send("go");
        self.read_until(|line| line.starts_with("=== ")).pop().unwrap()[4..].to_owned()
    }

    /// The lines that a command gives before it clears the status line.
    fn work(&mut self, command: &str, kind: &str) -> Vec<String> {
        self.send(command);
        let lines = self.read_until(|line| line == "status");
        lines.iter().filter_map(|line| line.strip_prefix(kind)).map(str::to_owned).collect()
    }
}

#[test]
fn go_answers_without_playing() {
    let (_scratch, mut server) = start("", NEARLY_WON);
    server.send("set depth 3\nno such command\nlearn\nping 1");
    let said = server.read_until(|line| line == "pong 1");
    assert_eq!(said, ["set myname Outflank3", "learned", "pong 1"]);
    assert!(server.go().starts_with("E7/64.00/"));
    assert!(server.go().starts_with("E7/64.00/"));
    server.send("move e7/64/0.1");
    assert!(server.go().starts_with("PA/-64.00/"));
    server.send("quit");
    assert!(server.child.wait().unwrap().success());
}

#[test]
fn a_pass_is_a_move() {
    let (_scratch, mut server) = start("", &format!("BO[8 {}]", white_must_pass()));
    assert!(server.go().starts_with("PA/-64.00/"));
    server.send("move PA\nmove C1\nmove PA");
    assert!(server.go().starts_with("C8/64.00/"));
}

#[test]
fn hints_score_the_best_moves() {
    let (_scratch, mut server) = start("--engine depth=2", NEARLY_WON);
    let hints = server.work("hint 3", "search ");
    let deepest: Vec<_> = hints.iter().filter(|hint| hint.ends_with(" 0 2")).collect();
    assert_eq!((deepest.len(), deepest[0].as_str()), (3, "E7 64.00 0 2"), "{hints:?}");
}

#[test]
fn a_solved_position_is_marked_exact() {
    let (_scratch, mut server) =
        start("--game othello,size=4 --engine untrained,exact=12", "TY[4]");
    let hint = server.work("hint 1", "search ").pop().unwrap();
    assert!(hint.ends_with(" -10.00 0 100%"), "{hint}");
}

#[test]
fn analyze_scores_every_position() {
    let (_scratch, mut server) = start("--engine depth=1", &format!("{NEARLY_WON}B[E7]"));
    let scores = server.work("analyze", "analysis ");
    assert_eq!(scores[..2], ["9 64.00", "8 64.00"]);
    assert_eq!(scores.len(), 10);
}

/// At depth 60 these searches would not end by themselves.
#[test]
fn ping_a_clock_and_the_end_of_input_each_stop_a_search() {
    let (_scratch, mut server) = start("--engine depth=60", "B[F5]");
    server.send("hint 2");
    server.read_until(|line| line.starts_with("search"));
    server.send("ping 1\nanalyze\ngo\nping 2");
    let said = server.read_until(|line| line == "pong 2");
    assert!(said.contains(&"pong 1".to_owned()));
    server.send("set game (;TB[10:00]TW[5:00]B[F5//1]W[D6//4:59.8]B[C3];)");
    assert!(!server.go().starts_with("PA"));
    server.send("hint 1");
    assert!(server.child.wait().unwrap().success());
}

#[test]
fn a_game_that_cannot_be_read_is_not_played() {
    let (scratch, mut server) = start("", "B[A1]");
    server.send("go\nping 1");
    let said = server.read_until(|line| line == "pong 1");
    assert!(said.len() == 3 && said[1].starts_with("status move 1: a1 is not legal"), "{said:?}");
    scratch.refuses("nboard --game hex --engine untrained", 1, &["GTP serves hex"]);
}

#[test]
fn nor_is_the_position_before_an_illegal_move() {
    let (_scratch, mut server) = start("", "");
    server.send("move a1\ngo\nping 1");
    let said = server.read_until(|line| line == "pong 1");
    assert!(said.iter().filter(|line| line.contains("a1")).count() == 2, "{said:?}");
}
