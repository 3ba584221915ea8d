//! Signed numbers, coded so that they compress well.

/// Maps 0, −1, 1, −2 … to 0, 1, 2, 3 …, so that small numbers have a high byte of 0.
#[inline]
pub fn zigzag(number: i16) -> u16 {
    ((number << 1) ^ (number >> 15)) as u16
}

/// The number that [`zigzag`] made this code of.
#[inline]
pub fn unzigzag(code: u16) -> i16 {
    (code >> 1) as i16 ^ -((code & 1) as i16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_numbers_get_small_codes_and_all_read_back() {
        assert_eq!([0, -1, 1, -2, i16::MIN].map(zigzag), [0, 1, 2, 3, u16::MAX]);
        assert!((i16::MIN..=i16::MAX).all(|number| unzigzag(zigzag(number)) == number));
    }
}
