//! Users' text as cells of CSV.

/// Spreadsheets run a cell that begins with one of these as a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// A name as a cell that spreadsheets show as text.
pub fn guarded(name: &str) -> String {
    if looks_like_formula(name) { format!("'{name}") } else { name.to_owned() }
}

/// The name that [`guarded`] made this cell of.
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|name| looks_like_formula(name)).unwrap_or(cell)
}

fn looks_like_formula(name: &str) -> bool {
    name.trim_start_matches('\'').starts_with(FORMULA_STARTS)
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
        for name in ["edax", "=1+1", "'=1", "-x", "'t Hooft", "@"] {
            assert!(!guarded(name).starts_with(FORMULA_STARTS));
            assert_eq!(unguarded(&guarded(name)), name);
        }
        assert_eq!(guarded("'t Hooft"), "'t Hooft");
    }
}
