//! Tests the streaming checkers against naive versions that hold both texts whole.

use proptest::prelude::*;
use tumble_base::blob::Blob;

use super::*;

fn tokens(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

fn naive_accepts(checker: Checker, answer: &str, output: &str) -> bool {
    let fold = |text: &str| match checker.ignore_case {
        true => text.to_lowercase(),
        false => text.to_owned(),
    };
    let (answer, output) = (fold(answer), fold(output));
    let lines = |text: &str| -> Vec<String> {
        text.trim_end()
            .split('\n')
            .map(|line| line.trim_end().to_owned())
            .collect()
    };
    let number = |token: &str| token.parse::<f64>().ok().filter(|value| value.is_finite());
    match checker.mode {
        Mode::Icpc(_) | Mode::Numbers(_) => unreachable!("it has a twin of its own"),
        Mode::Exact => answer == output,
        Mode::Tokens => tokens(&answer) == tokens(&output),
        Mode::Lines => lines(&answer) == lines(&output),
        Mode::Float(error) => {
            let (answer, output) = (tokens(&answer), tokens(&output));
            let close = |(a, b): (&&str, &&str)| match (number(a), number(b)) {
                (Some(a), Some(b)) => (a - b).abs() <= error * a.abs().max(1.0),
                _ => a == b,
            };
            answer.len() == output.len() && answer.iter().zip(&output).all(close)
        }
    }
}

fn checkers() -> impl Strategy<Value = Checker> {
    let modes = vec![Mode::Tokens, Mode::Lines, Mode::Exact, Mode::Float(0.03)];
    (prop::sample::select(modes), any::<bool>())
        .prop_map(|(mode, ignore_case)| Checker { mode, ignore_case })
}

/// Two texts that mostly agree, after an opening that puts them near a window's edge.
fn pairs() -> impl Strategy<Value = (String, String)> {
    // A plain string would be parsed as a pattern again for each value.
    let pattern = |text| prop::string::string_regex(text).unwrap().boxed();
    let word = pattern("[aA]|1|1\\.0{0,2}1?|10|-0|0|nan|inf|1e0|");
    let gap = pattern("[ \n]|[ \t\r\n]{0,3}");
    let piece = (word.clone(), word, gap.clone(), gap, 0..12, 0..3);
    let opening = prop_oneof![Just(0), 530..545usize];
    (opening, prop::collection::vec(piece, 0..30)).prop_map(|(opening, pieces)| {
        let (mut a, mut b) = ("x ".repeat(opening), "x ".repeat(opening));
        for (word, other_word, gap, other_gap, word_kept, gap_kept) in pieces {
            a += &(word.clone() + &gap);
            b += if word_kept > 0 { &word } else { &other_word };
            b += if gap_kept > 0 { &gap } else { &other_gap };
        }
        (a, b)
    })
}

proptest! {
    #![proptest_config(tumble_testing::seeded(6000))]
    #[test]
    fn every_mode_agrees_with_its_twin(checker in checkers(), (answer, output) in pairs()) {
        let blobs = (Blob::from(answer.as_str()), Blob::from(output.as_str()));
        let difference = checker.compare(&blobs.0, &blobs.1).unwrap();
        prop_assert_eq!(difference.is_none(), naive_accepts(checker, &answer, &output));
        prop_assert_eq!(
            squeeze::have_same_tokens(&blobs.0, &blobs.1).unwrap(),
            tokens(&answer) == tokens(&output)
        );
        if let Some(difference) = difference {
            let same_words = naive_accepts(checker.with(Mode::Tokens), &answer, &output);
            prop_assert_eq!(difference.only_spacing, same_words);
            prop_assert!(!difference.describe(&blobs.0, &blobs.1).unwrap().contains("``"));
            prop_assert!(hint(checker, &blobs.0, &blobs.1, difference).is_ok());
        }
    }
}

#[test]
fn a_difference_is_found_in_the_right_token_many_windows_in() {
    let opening = "12 ".repeat(3 * cursor::WINDOW);
    let answer = Blob::from(format!("{opening}\n345 6\n"));
    let output = Blob::from(format!("{}\n34 6\n", opening.replace(' ', "  ")));
    let difference = Checker::default()
        .compare(&answer, &output)
        .unwrap()
        .unwrap();
    let description = difference.describe(&answer, &output).unwrap();
    assert_eq!(description, "line 2: expected `345`, got `34`");
}
