//! A number in an ENGINE that is to be tuned.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// No parameter is larger, so that whole numbers are exact.
const MAX_VALUE: f64 = 1e15;

/// A parameter, parsed from `NAME=START,MIN,MAX` or `NAME=START,MIN,MAX,DELTA`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub(crate) name: String,
    pub(crate) start: f64,
    pub(crate) min: f64,
    pub(crate) max: f64,
    /// How far a trial moves it to either side, if the user says.
    pub(crate) delta: Option<f64>,
    /// Whether its start and its ends were written as whole numbers.
    pub(crate) whole: bool,
}

impl Parameter {
    /// What stands between braces in the ENGINE.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its value at the start, its least and its greatest.
    pub fn bounds(&self) -> [f64; 3] {
        [self.start, self.min, self.max]
    }

    pub(crate) fn range(&self) -> f64 {
        self.max - self.min
    }

    /// The value as an engine gets it: whole, or to a thousandth of the range or finer.
    pub fn text(&self, value: f64) -> String {
        if self.whole {
            return (value.round() as i64).to_string();
        }
        let decimals = (3.0 - self.range().log10().floor()).max(1.0) as usize;
        let rounded: f64 = format!("{value:.decimals$}").parse().expect("it is a number");
        let value = if value == self.start { value } else { rounded.clamp(self.min, self.max) };
        (value + 0.0).to_string()
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
}

impl FromStr for Parameter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "write NAME=START,MIN,MAX, such as margin=40,0,200 or rate=0.5,0.0,1.0";
        let (name, numbers) = text.split_once('=').ok_or(FORM)?;
        let (name, words) = (name.trim(), numbers.split(',').map(str::trim));
        if !is_name(name) {
            return Err("a name begins with a letter, and holds letters, digits, _, - or .".into());
        }
        let number = |word: &str| word.parse().ok().filter(|it: &f64| it.abs() <= MAX_VALUE);
        let (start, min, max, delta) =
            match words.clone().map(number).collect::<Option<Vec<_>>>().as_deref() {
                Some(&[start, min, max]) => (start, min, max, None),
                Some(&[start, min, max, delta]) => (start, min, max, Some(delta)),
                _ => return Err(FORM.into()),
            };
        if max - min < 1.0 / MAX_VALUE || !(min..=max).contains(&start) {
            return Err(format!("MIN must be below MAX, and START between them; {FORM}"));
        }
        if delta.is_some_and(|delta| delta <= 0.0 || delta > max - min) {
            return Err("DELTA, the fourth number, must be above 0 and within the range".into());
        }
        let whole = words.take(3).all(|word| word.parse::<i64>().is_ok());
        Ok(Self { name: name.to_owned(), start, min, max, delta, whole })
    }
}

/// The `template` with each `{NAME}` replaced by that parameter's value.
pub fn fill(template: &str, parameters: &[Parameter], values: &[f64]) -> String {
    parameters.iter().zip(values).fold(template.to_owned(), |text, (parameter, &value)| {
        text.replace(&format!("{{{}}}", parameter.name), &parameter.text(value))
    })
}

/// Says what is wrong, unless the `parameters` are just those that the `template` names.
pub fn check_template(template: &str, parameters: &[Parameter]) -> Result<(), String> {
    for (number, Parameter { name, .. }) in parameters.iter().enumerate() {
        if parameters[..number].iter().any(|other| other.name == *name) {
            return Err(format!("‹param› {name} is given twice"));
        }
        if !template.contains(&format!("{{{name}}}")) {
            return Err(format!(
                "the ENGINE has no {{{name}}}; write that where the value belongs"
            ));
        }
    }
    // `${NAME}` is a shell's.
    let braces = template.match_indices('{').filter(|&(at, _)| !template[..at].ends_with('$'));
    let mut names = braces.filter_map(|(at, _)| Some(template[at + 1..].split_once('}')?.0));
    match names.find(|&name| is_name(name) && parameters.iter().all(|it| it.name != name)) {
        Some(name) => Err(format!("{{{name}}} has no value; add ‹param› {name}=START,MIN,MAX")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_stay_whole() {
        let parameters =
            ["a=4,-8,8", "b = 0.5, 0, 1", "c=1e-5,0,1e-4"].map(|it| it.parse().unwrap());
        let filled = fill("{a} {b} {c} {a}", &parameters, &[-0.3, 0.123456, 0.000012345]);
        assert_eq!(filled, "0 0.123 0.0000123 0");
    }

    #[test]
    fn says_what_is_wrong() {
        for (text, why) in [
            ("a", "write NAME="),
            ("a=1,2", "write NAME="),
            ("a=nan,0,1", "write NAME="),
            ("a b=1,0,2", "a name"),
            ("a=3,0,2", "START between"),
            ("a=1,1,1", "below MAX"),
            ("a=1,0,2,0", "DELTA"),
        ] {
            assert!(text.parse::<Parameter>().unwrap_err().contains(why), "{text}");
        }
        let one = ["a=1,0,2".parse().unwrap()];
        assert!(check_template("x {a} ${HOME} {\"k\": 1}", &one).is_ok());
        assert!(check_template("x a", &one).unwrap_err().contains("has no {a}"));
        assert!(check_template("{a}{b}", &one).unwrap_err().contains("{b} has no value"));
    }
}
