//! What chance in training adds to the difference between two recipes.

use crate::Z95;

/// Half the width of the interval that the spread between seeds gives to the difference of the
/// means of the two `compared` groups. Each of the `groups` holds the ratings of its runs, and all
/// are taken to spread alike. There is none unless some group has two runs.
///
/// ```
/// # use outflank_stats::seed_error;
/// let error = seed_error(&[vec![0.0, 10.0], vec![30.0, 40.0]], [0, 1]).unwrap();
/// assert_eq!(format!("{error:.1}"), "30.4");
/// assert_eq!(seed_error(&[vec![0.0], vec![30.0]], [0, 1]), None);
/// ```
pub fn seed_error(groups: &[Vec<f64>], compared: [usize; 2]) -> Option<f64> {
    let freedom: usize = groups.iter().map(|runs| runs.len().saturating_sub(1)).sum();
    let squares = groups.iter().flat_map(|runs| {
        let mean = runs.iter().sum::<f64>() / runs.len() as f64;
        runs.iter().map(move |elo| (elo - mean).powi(2))
    });
    let weight: f64 = compared.iter().map(|&group| 1.0 / groups[group].len() as f64).sum();
    let variance = squares.sum::<f64>() / freedom as f64;
    Some(student(freedom)? * (variance * weight).sqrt())
}

/// The distance from 0 within which Student's distribution has 95% of its mass.
fn student(freedom: usize) -> Option<f64> {
    const FIRST: [f64; 6] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447];
    let inverse = 1.0 / freedom as f64;
    // Fisher's expansion, which is right to three digits beyond the table.
    let series = Z95 + inverse * (2.372 + inverse * (2.823 + inverse * 2.556));
    Some(FIRST.get(freedom.checked_sub(1)?).copied().unwrap_or(series))
}
