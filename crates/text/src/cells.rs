//! Users' text as cells of CSV.

/// Spreadsheets run a cell that begins with one of these as a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// A name as a cell that spreadsheets show as text, also those that end a cell at a semicolon.
pub fn guarded(name: &str) -> String {
    let guard = |part: &str| if is_formula(part) { format!("'{part}") } else { part.to_owned() };
    name.split_inclusive(';').map(guard).collect()
}

/// The name that [`guarded`] made this cell of.
pub fn unguarded(cell: &str) -> String {
    let parts = cell.split_inclusive(';');
    parts.map(|part| part.strip_prefix('\'').filter(|it| is_formula(it)).unwrap_or(part)).collect()
}

fn is_formula(part: &str) -> bool {
    part.trim_start_matches(['\'', '"', ' ']).starts_with(FORMULA_STARTS)
}

/// A number as people and spreadsheets write it.
pub fn parse_number(text: &str) -> Option<f64> {
    let plain = || text.trim().replace(['−', '–'], "-").replace(',', ".").parse().ok();
    text.parse().ok().or_else(plain).filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_read_back_and_never_begin_a_formula() {
        for name in ["edax", "=1+1", "'=1", "-x", "'t Hooft", "@", "a;=1+1", "a; \"=1;'@;"] {
            let begins_formula =
                |part: &str| part.trim_start_matches(['"', ' ']).starts_with(FORMULA_STARTS);
            assert!(!guarded(name).split(';').any(begins_formula), "{name}");
            assert_eq!(unguarded(&guarded(name)), name);
        }
        assert_eq!(guarded("'t Hooft"), "'t Hooft");
    }
}
