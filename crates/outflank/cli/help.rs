//! `--help`, with the commands grouped by what people want to do.

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Train weights", &["learn", "train", "compare", "selfplay", "rescore", "label"]),
    ("Compare engines", &["match", "tournament", "rate", "tune", "stats", "openings"]),
    ("Analyse and play", &["analyze", "serve", "play", "solve", "accuracy", "book"]),
    ("Work with files", &["info", "convert", "export", "import", "status", "verify"]),
    ("Connect other programs", &["gtp", "nboard", "check-engine"]),
    ("Rules and tools", &["games", "balance", "show", "perft", "bench", "completions"]),
];

/// The same `program` with that help, since clap has only one list of commands.
pub fn grouped(program: Command) -> Command {
    let (header, literal) =
        (*program.get_styles().get_header(), *program.get_styles().get_literal());
    let mut text = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (heading, names) in GROUPS {
        text += &format!("\n{header}{heading}:{header:#}\n");
        for command in names
            .iter()
            .filter_map(|name| program.find_subcommand(name))
            .filter(|it| !it.is_hide_set())
        {
            let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
            text += &format!("  {literal}{name:14}{literal:#}{about}\n");
        }
    }
    let closing = "Begin with `outflank learn`. `outflank COMMAND --help` lists a command's flags.";
    program.help_template(format!("{text}\n{header}Options:{header:#}\n{{options}}\n\n{closing}"))
}

#[test]
fn every_command_is_in_a_group() {
    let program = <super::Cli as clap::CommandFactory>::command();
    for command in program.get_subcommands().filter(|command| !command.is_hide_set()) {
        assert!(GROUPS.iter().any(|(_, names)| names.contains(&command.get_name())), "{command}");
    }
}
