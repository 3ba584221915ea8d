//! What results call the engines of one command.

use std::path::Path;

use crate::spec::{Key, Source};
use crate::{Spec, SpecError};

/// A different name for each engine: its `name=`, else what was typed, cut to what matters. Own
/// limits are always part of it, so that ratings over several matches keep two depths apart.
pub(crate) fn names(specs: &[Spec]) -> Result<Vec<String>, SpecError> {
    let given: Vec<_> = specs.iter().map(|spec| spec.options.texts(Key::Name).next()).collect();
    let short: Vec<_> = specs.iter().map(short_name).collect();
    let mut names: Vec<String> = Vec::new();
    for (number, spec) in specs.iter().enumerate() {
        if let Some(name) = given[number] {
            if given[..number].contains(&Some(name)) {
                return Err(SpecError(format!("two engines have name={name}; rename one")));
            }
            names.push(name.to_owned());
            continue;
        }
        let is_alike = |other: &usize| short[*other] == short[number] && given[*other].is_none();
        let differs = |other: usize| full_name(&specs[other]) != full_name(spec);
        let needs_all = (0..specs.len()).filter(is_alike).any(differs);
        let base = if needs_all { full_name(spec) } else { short[number].clone() };
        let numbered = (2..).map(|count| format!("{base}#{count}"));
        let is_free = |name: &String| !names.contains(name) && !given.contains(&Some(name));
        let name = [base.clone()].into_iter().chain(numbered).find(is_free);
        names.push(name.expect("the numbers do not end"));
    }
    Ok(names)
}

fn short_name(spec: &Spec) -> String {
    let source = match &spec.source {
        Some(Source::Program(_, words)) => {
            words.iter().map(|word| file_name(word)).collect::<Vec<_>>().join(" ")
        }
        Some(Source::Known(known)) => known.name.clone(),
        _ => source_name(spec),
    };
    source + &spec.options.written(|key| !key.is_for_programs())
}

fn full_name(spec: &Spec) -> String {
    source_name(spec) + &spec.options.written(|_| true)
}

fn source_name(spec: &Spec) -> String {
    match spec.source.as_ref().unwrap_or(&Source::Shipped) {
        Source::Path(path) => {
            let text = path.components().as_path().to_string_lossy();
            text.strip_suffix(".weights").unwrap_or(&text).to_owned()
        }
        Source::Program(protocol, words) => format!("{}={}", Key::of(*protocol), words.join(" ")),
        source => source.to_string(),
    }
}

/// The last part of an absolute path or of one in this folder; any other word as it is.
fn file_name(word: &str) -> &str {
    let path = Path::new(word);
    let name = path.file_name().filter(|_| path.is_absolute() || path.starts_with("."));
    name.and_then(|name| name.to_str()).unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(texts: &[&str]) -> Result<Vec<String>, SpecError> {
        names(&texts.iter().map(|text| text.parse().unwrap()).collect::<Vec<_>>())
    }

    #[test]
    fn names_tell_engines_apart() {
        let cases: [[&[&str]; 2]; 5] = [
            [&["a/gen-1.weights", "b/", "depth=2"], &["a/gen-1", "b", "default,depth=2"]],
            [&["random", "random", "random"], &["random", "random#2", "random#3"]],
            [&["random", "greedy,name=random"], &["random#2", "random"]],
            [&["nboard=./ntest x f4,dir=nt,depth=6"], &["ntest x f4,depth=6"]],
            [&["gtp=./e,dir=a", "gtp=./e,dir=b"], &["gtp=./e,dir=a", "gtp=./e,dir=b"]],
        ];
        for [texts, expected] in cases {
            assert_eq!(named(texts).unwrap(), expected);
        }
        assert!(named(&["random,name=a", "greedy,name=a"]).is_err());
    }
}
