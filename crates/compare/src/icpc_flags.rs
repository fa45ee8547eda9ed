//! The flags of ICPC's default output validator, and how they compare two tokens.

use serde::{Deserialize, Serialize};
use tumble_base::text::quote;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct IcpcFlags {
    /// Before 2025-09, numbers could be hexadecimal, and the last of two tolerances counted.
    pub is_legacy: bool,
    pub is_case_sensitive: bool,
    pub is_space_sensitive: bool,
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl IcpcFlags {
    pub fn with(mut self, arguments: &[String]) -> Result<Self, String> {
        let mut words = arguments.iter();
        while let Some(flag) = words.next() {
            let (sets_absolute, sets_relative) = match flag.as_str() {
                "float_tolerance" => (true, true),
                "float_absolute_tolerance" => (true, false),
                "float_relative_tolerance" => (false, true),
                "case_sensitive" => {
                    self.is_case_sensitive = true;
                    continue;
                }
                "space_change_sensitive" => {
                    self.is_space_sensitive = true;
                    continue;
                }
                _ => return Err(format!("it has no flag {}", quote(flag))),
            };
            let value = words.next().and_then(|word| self.number(word.as_bytes()));
            let value = value.ok_or_else(|| format!("{flag} must be followed by a number"))?;
            for (is_set, tolerance) in [
                (sets_absolute, &mut self.absolute),
                (sets_relative, &mut self.relative),
            ] {
                if is_set && tolerance.replace(value).is_some() && !self.is_legacy {
                    return Err(format!("{flag} sets a tolerance that is set already"));
                }
            }
        }
        Ok(self)
    }

    fn number(self, token: &[u8]) -> Option<f64> {
        let text = str::from_utf8(token).ok()?;
        let value = text
            .parse()
            .ok()
            .or_else(|| hexadecimal(text).filter(|_| self.is_legacy));
        value.filter(|value: &f64| value.is_finite())
    }

    pub(super) fn accepts(self, answer: &[u8], output: &[u8], ignores_case: bool) -> bool {
        let Some(wanted) = self.number(answer) else {
            return answer == output || ignores_case && answer.eq_ignore_ascii_case(output);
        };
        self.number(output).is_some_and(|found| {
            let error = (found - wanted).abs();
            self.absolute.is_some_and(|most| error <= most)
                || self
                    .relative
                    .is_some_and(|most| error <= most * wanted.abs())
        })
    }
}

/// Parses a hexadecimal float such as `-0x1.8p3`, as C does.
fn hexadecimal(text: &str) -> Option<f64> {
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    let text = text.strip_prefix("0x").or(text.strip_prefix("0X"))?;
    let (digits, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut digits = whole.chars().chain(fraction.chars());
    let first = f64::from(digits.next()?.to_digit(16)?);
    let value = digits.try_fold(first, |value, digit| {
        Some(16.0 * value + f64::from(digit.to_digit(16)?))
    })?;
    Some(
        sign * value
            * (f64::from(exponent.parse::<i32>().ok()?) - 4.0 * fraction.len() as f64).exp2(),
    )
}
