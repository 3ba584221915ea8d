//! The page's files, built into the program.

use crate::{Refusal, Response};

macro_rules! files {
    ($($name:literal),*) => { [("base.css", outflank_chart::STYLE), $(($name, include_str!(concat!("../page/", $name)))),*] };
}

#[rustfmt::skip]
const FILES: &[(&str, &str)] = &files![
    "index.html", "icon.svg", "style.css", "panels.css", "board.css", "main.js", "answers.js",
    "api.js", "board.js", "dom.js", "games.js", "next.js", "play.js", "records.js", "review.js",
    "runs.js", "sheet.js", "state.js", "table.js", "weights.js"
];

pub fn file(path: &str) -> Result<Response, Refusal> {
    let wanted = if path == "/" { "/index.html" } else { path };
    let found = FILES.iter().find(|(name, _)| wanted.strip_prefix('/') == Some(name));
    let &(name, text) = found.ok_or(Refusal(404, "there is no such page".into()))?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(Response::new(kind, text))
}
