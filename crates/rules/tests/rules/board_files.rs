//! Boards that users draw.

use outflank_rules::{Rules, RulesError};

use crate::rules;

/// Reads a drawing from a file whose name has a comma, with `options` after it.
fn read(drawing: &str, options: &str) -> Result<Rules, RulesError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my board, first try.txt");
    std::fs::write(&path, drawing).unwrap();
    let spec = format!("{}{options}", path.display());
    assert!(spec.parse::<Rules>().is_err(), "only an argument may name a file");
    assert!(serde_json::from_value::<Rules>(spec.as_str().into()).is_err());
    Rules::from_argument(&spec)
}

#[test]
fn a_drawing_gives_a_game_that_needs_no_file() {
    let name = "board=_2/1OX1/1XO1/3";
    for drawing in [
        "#..#\n.OX.\n.XO.\n...#",
        "\u{FEFF}% Mine\r\nVersion: 1\r\ngrid = Square\r\n\r\n  # . . #\r\n  . o x . % centre\r\n\t- x o -\r\n  . . . _\r\n",
    ] {
        assert_eq!(read(drawing, "").unwrap().to_string(), name);
    }
    assert_eq!(read("#..#\n.OX.\n.XO.\n...#", ",anti").unwrap(), rules(&format!("{name},anti")));
}

#[test]
fn a_drawing_of_a_preset_is_that_preset() {
    let macbeth = "grid: hex
         . . . . . .
        . # . # . # .
       . . . . . . . .
      . # . # . # . # .
     . . . . X O . . . .
    . # . # O # X # . # .
     . . . . X O . . . .
      . # . # . # . # .
       . . . . . . . .
        . # . # . # .
         . . . . . .";
    assert_eq!(read(macbeth, "").unwrap(), rules("macbeth"));
}

#[test]
fn a_senseless_drawing_is_refused_with_its_line() {
    let (too_wide, too_tall) = (".XO".repeat(6), ".XO\n".repeat(17));
    for (drawing, words) in [
        ("", "no cells"),
        ("##\n##", "no cells"),
        ("....\n.XX.\n....", "neither player can move"),
        (&too_wide, "at most 16"),
        (&too_tall, "at most 16"),
        ("% hi\n .XO\n. XO .", "line 3: this row has 4 symbols and the first has 3"),
        (".Xm\n.XO", "line 1: 'm' cannot be in a board"),
        ("grid: triangles\n.XO", "line 1: the settings are"),
        ("grid: hex\n. X O\n. X O", "line 3: put a space"),
        ("version: 2\n.XO", "upgrade"),
    ] {
        let error = read(drawing, "").unwrap_err().to_string();
        assert!(error.contains(words), "{drawing:?}: {error}");
    }
    let missing = Rules::from_argument("no/such.board").unwrap_err().to_string();
    assert_eq!(missing, "no/such.board: there is no such board file");
}
