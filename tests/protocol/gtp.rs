//! `outflank gtp`.

use outflank_rules::Rules;

use crate::common::Scratch;
use crate::{Server, white_must_pass};

impl Server {
    fn ask(&mut self, command: &str) -> String {
        self.send(command);
        self.read_until(str::is_empty).join("\n").trim_end().to_owned()
    }

    /// Checks a dialogue of commands and the beginnings of their replies.
    fn answers(&mut self, dialogue: &[(&str, &str)]) {
        for (command, expected) in dialogue {
            let reply = self.ask(command);
            assert!(reply.starts_with(expected), "`{command}` gave `{reply}`, not `{expected}`");
        }
    }
}

#[test]
fn replies_are_framed_as_the_standard_says() {
    let input = b"\xef\xbb\xbfname\r\n\n# remark\n7\tprotocol_version # two\n8 \xff\nquit\nname\n";
    let scratch = Scratch::new();
    let mut command = assert_cmd::Command::from(scratch.command("gtp"));
    let replies = "= Outflank\n\n=7 2\n\n?8 unknown command\n\n= \n\n";
    command.write_stdin(input).assert().success().stdout(replies).stderr("");
    let endless = command.write_stdin(vec![b'x'; 2 << 20]).assert().code(1);
    endless.stderr(predicates::str::contains("limit of 1 MB"));
}

#[test]
fn every_listed_command_is_known() {
    let scratch = Scratch::new();
    let mut server = Server::start(&scratch, "gtp");
    for command in server.ask("list_commands")[2..].lines() {
        assert_eq!(server.ask(&format!("known_command {command}")), "= true");
        assert!(!server.ask(&format!("{command} 1 2 3 4")).contains("unknown"), "{command}");
    }
    assert_eq!(server.ask("known_command fly"), "= false");
}

#[test]
fn a_refused_command_changes_nothing() {
    let scratch = Scratch::new();
    let mut server = Server::start(&scratch, "gtp");
    server.answers(&[("list_games", "= Othello"), ("set_game Othello", "="), ("komi 0", "=")]);
    server.answers(&[("boardsize 8", "="), ("undo", "? cannot undo"), ("play B F5", "=")]);
    let before = server.ask("showboard");
    server.answers(&[
        ("play white a1", "? illegal move"),
        ("play white pass", "? illegal move"),
        ("play black d6", "? illegal move: it is white's turn"),
        ("genmove black", "? illegal move: it is white's turn"),
        ("play red d6", "? syntax error"),
        ("play white", "? syntax error: write play COLOR MOVE"),
        ("boardsize 10", "? unacceptable size"),
        ("set_game Go", "? unsupported game"),
        ("time_left white nan 0", "? syntax error"),
        ("outflank-start f5f5", "? move 2"),
        ("final_score", "? cannot score"),
        ("reg_genmove white", "= "),
        ("genmove white", "= "),
        ("undo", "="),
    ]);
    assert_eq!(server.ask("showboard"), before);
    server.ask("clear_board");
    assert_ne!(server.ask("showboard"), before);
}

#[test]
fn a_forced_pass_may_be_written_or_left_out() {
    let scratch = Scratch::new();
    let mut server = Server::start(&scratch, "gtp");
    server.answers(&[
        (&format!("outflank-start {};", white_must_pass()), "="),
        ("play black c1", "="),
        ("undo", "="),
        ("genmove white", "= pass"),
        ("play black c1", "="),
        ("play white PASS", "="),
        ("undo", "="),
        ("genmove black", "= c8"),
        ("genmove white", "= pass"),
        ("play black pass", "="),
        ("final_score", "= B+64"),
    ]);
}

#[test]
fn plays_every_game_to_its_end() {
    let scratch = Scratch::new();
    for rules in Rules::presets().into_iter().filter(|rules| rules.hole_choices().is_empty()) {
        let line = format!("gtp --game {rules} --engine untrained,depth=1");
        let (mut server, mut board) = (Server::start(&scratch, &line), rules.start(None));
        while board.margin().is_none() {
            let reply = server.ask(&format!("genmove {}", board.side()));
            board.play(reply[2..].parse().unwrap()).unwrap();
        }
        let score = match board.margin().unwrap() {
            0 => "= 0".to_owned(),
            margin => format!("= {}+{}", if margin > 0 { 'B' } else { 'W' }, margin.abs()),
        };
        assert_eq!(server.ask("final_score"), score, "{rules}");
    }
}

/// At this depth only the clock can end a search.
#[test]
fn every_kind_of_clock_ends_a_search() {
    let scratch = Scratch::new();
    for clock in [
        "time_settings 1 0 0",
        "time_settings 0 1 5",
        "time_left black 0 0",
        "time_left black -0.5 0",
        "outflank-clock black 0.2 0.01",
    ] {
        let mut server = Server::start(&scratch, "gtp --engine depth=60");
        server.answers(&[(clock, "="), ("genmove black", "= ")]);
    }
}
