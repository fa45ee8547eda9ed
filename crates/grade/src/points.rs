//! How a score is written.

/// Rounds a score to two decimals. It keeps six if the score is below 1 or would look like a whole
/// number.
pub fn points(score: f64) -> String {
    let hundredths = (score * 100.0).round() / 100.0;
    let hides = hundredths.fract() == 0.0 || score.abs() < 1.0;
    (if hides {
        tumble_engine::results::rounded(score)
    } else {
        hundredths
    })
    .to_string()
}
