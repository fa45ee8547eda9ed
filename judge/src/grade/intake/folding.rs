//! Names with what people vary taken out: letter case, blanks, punctuation and accents.

const ACCENTED: [(&str, char); 15] = [
    ("àáâãäåāăą", 'a'),
    ("çćč", 'c'),
    ("ď", 'd'),
    ("èéêëēėęě", 'e'),
    ("ğ", 'g'),
    ("ìíîïī", 'i'),
    ("ł", 'l'),
    ("ñńň", 'n'),
    ("òóôõöøőō", 'o'),
    ("ř", 'r'),
    ("śşšș", 's'),
    ("ťț", 't'),
    ("ùúûüůűū", 'u'),
    ("ýÿ", 'y'),
    ("źżž", 'z'),
];

/// `Dicey_Maze` and `dicey-maze` fold alike; `1-2` and `12` do not.
pub fn fold(name: &str) -> String {
    let mut folded = String::new();
    for word in words(name) {
        if folded.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            folded.push('-');
        }
        folded += &word;
    }
    folded
}

pub fn words(name: &str) -> Vec<String> {
    // macOS writes an accent as a mark after its letter.
    let is_mark = |character: &char| ('\u{300}'..='\u{36f}').contains(character);
    let plain = |letter: char| {
        let row = (!letter.is_ascii()).then(|| ACCENTED.iter().find(|row| row.0.contains(letter)));
        row.flatten().map_or(letter, |row| row.1)
    };
    let lower = name.to_lowercase();
    let letters: String = lower.chars().filter(|c| !is_mark(c)).map(plain).collect();
    let words = letters.split(|character: char| !character.is_alphanumeric());
    (words.filter(|word| !word.is_empty()).map(str::to_owned)).collect()
}

/// A name without its extension.
pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub fn extension(name: &str) -> String {
    let extension = name.rsplit_once('.').map_or("", |(_, end)| end);
    extension.to_lowercase()
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(256))]
        #[test]
        fn spelling_does_not_count_but_numbers_do(
            parts in prop::collection::vec("[a-zé骰]{1,5}", 1..4), gap in "[-_ .]{0,2}", a: u8, b: u8,
        ) {
            let varied = parts.join(&gap).replace('é', "e\u{301}").to_uppercase();
            prop_assert_eq!(fold(&varied), fold(&parts.join("-")));
            prop_assert_ne!(fold(&format!("q{a}_{b}")), fold(&format!("q{a}{b}")));
        }
    }
}
