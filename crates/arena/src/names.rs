//! Players' names, as people type them.

use unicode_normalization::UnicodeNormalization;

/// One spelling for all that look the same: accents composed, and single plain spaces.
pub(crate) fn tidied(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}

/// What is left of a name without case, width and a closing full stop.
pub(crate) fn outline(name: &str) -> String {
    name.nfkc().collect::<String>().trim_end_matches('.').to_lowercase()
}
