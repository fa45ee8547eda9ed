//! The C++ validator must agree with the built-in one.

use std::io::Write;
use std::process::{Command, Stdio};

use tumble_inputs::{Inputs, Random, Spec};

use crate::author::Author;
use crate::formats::FORMATS;
use crate::{docs, mix, spec};

struct Validator(tempfile::TempDir);

impl Validator {
    fn of(problem: Option<&Spec>, groups: &[Spec]) -> Self {
        let names: Vec<String> = (0..groups.len()).map(|at| at.to_string()).collect();
        let groups: Vec<_> = names.iter().map(String::as_str).zip(groups).collect();
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(
            folder.path().join("v.cpp"),
            Spec::standalone_validator(problem, &groups),
        )
        .unwrap();
        let built = Command::new("g++")
            .args([
                "-std=c++17",
                "-Wall",
                "-Wextra",
                "-Werror",
                "-D_GLIBCXX_ASSERTIONS",
                "-static",
                "v.cpp",
            ])
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(
            built.status.success(),
            "{:.3000}",
            String::from_utf8_lossy(&built.stderr)
        );
        Self(folder)
    }

    fn check(&self, group: usize, input: &[u8]) -> Result<(), String> {
        let mut child = Command::new(self.0.path().join("a.out"))
            .args(["--group", &group.to_string()])
            .stdin(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let ran = child.wait_with_output().unwrap();
        match ran.status.code() {
            Some(42) => Ok(()),
            Some(43) => Err(String::from_utf8(ran.stderr).unwrap()),
            _ => panic!("{ran:?} on {:?}", String::from_utf8_lossy(input)),
        }
    }
}

/// Changes one token, byte or line.
fn near_miss(input: &str, random: &mut Random) -> Vec<u8> {
    let mut tokens: Vec<String> = input
        .split_inclusive([' ', '\n'])
        .map(String::from)
        .collect();
    let mut lines: Vec<&str> = input.split_inclusive('\n').collect();
    let mut bytes = input.as_bytes().to_vec();
    if input.is_empty() {
        return b"\n".into();
    }
    let [at, other] = [(); 2].map(|()| random.index(tokens.len()));
    let (line, byte) = (random.index(lines.len()), random.index(bytes.len()));
    let (word, end) = tokens[at].split_at(tokens[at].trim_end().len());
    let odd = random.pick(b"\0\t\r\n  +-..0019azAZ(#)\xff");
    tokens[at] = match (random.below(12), word.parse::<i128>()) {
        (0..=3, Ok(number)) => format!("{}{end}", number + random.pick(&[-2, -1, -1, 1, 1, 2])),
        (0..=5, _) => format!("{}{end}", tokens[other].trim_end()),
        (6, _) => format!(
            "{}{end}",
            random.pick(&[
                "0",
                "-0",
                "-1",
                "9223372036854775807",
                "9223372036854775808",
                "-9223372036854775808",
                "18446744073709551617",
                ""
            ])
        ),
        (7, _) => {
            lines.insert(random.index(lines.len()), lines[line]);
            lines.remove(random.index(lines.len()));
            return lines.concat().into();
        }
        (8, _) => {
            if random.chance(50) {
                lines.insert(line, lines[line])
            } else {
                _ = lines.remove(line)
            }
            return lines.concat().into();
        }
        (edit, _) => {
            match edit {
                9 => bytes.insert(byte + random.index(2), odd),
                10 => bytes[byte] = odd,
                _ => drop(bytes.remove(byte)),
            }
            return bytes;
        }
    };
    tokens.concat().into()
}

/// Each spec comes with inputs to try beside generated ones. Returns how many were legal and illegal.
fn compare(cases: Vec<(Spec, Vec<String>)>, misses: usize) -> [usize; 2] {
    let specs: Vec<Spec> = cases.iter().map(|case| case.0.clone()).collect();
    let (validator, mut counts) = (Validator::of(None, &specs), [0; 2]);
    for (group, (spec, mut inputs)) in cases.into_iter().enumerate() {
        let mut random = Random::new(group as u64, 7);
        inputs.extend(
            [1, 3, 6, 12, 20]
                .into_iter()
                .map_while(|size| spec.generate(&mix(size.into(), size)).ok()),
        );
        for input in &inputs {
            let changed = (0..misses).map(|_| near_miss(input, &mut random));
            for tried in changed.chain([input.clone().into()]) {
                let (ours, theirs) = (spec.validate(&tried), validator.check(group, &tried));
                let shown = String::from_utf8_lossy(&tried);
                assert_eq!(
                    ours.is_ok(),
                    theirs.is_ok(),
                    "{}\n{shown:?}\n{ours:?}\n{theirs:?}",
                    spec.text()
                );
                counts[usize::from(ours.is_err())] += 1;
            }
        }
    }
    counts
}

fn random_specs(seeds: std::ops::Range<u64>) -> Vec<(Spec, Vec<String>)> {
    let restricted = |seed| {
        let spec = Spec::parse(&Author::spec(seed)).ok()?;
        let inputs = Vec::from_iter(spec.generate(&mix(0, 9)).ok());
        let spec = match seed % 4 {
            0 => spec.narrowed("v2", "1..3").unwrap_or(spec),
            1 => spec.asserting("v3 != 2").unwrap_or(spec),
            _ => spec,
        };
        Some((spec, inputs)).filter(|case| !case.1.is_empty())
    };
    seeds.filter_map(restricted).collect()
}

#[test]
#[ignore = "needs g++"]
fn it_agrees_on_every_documented_construct_and_known_format() {
    let documented = docs::examples()
        .into_iter()
        .map(|text| (spec(&text), Vec::new()));
    let known = FORMATS.iter().map(|(text, legal, illegal)| {
        (
            spec(text),
            vec![legal.replace('/', "\n"), illegal.replace('/', "\n")],
        )
    });
    let [legal, illegal] = compare(documented.chain(known).collect(), 12);
    assert!(legal > 1500 && illegal > 4000, "{legal} {illegal}");
}

#[test]
#[ignore = "needs g++"]
fn it_agrees_on_random_specs() {
    let [legal, illegal] = compare(random_specs(0..200), 12);
    assert!(legal > 700 && illegal > 2000, "{legal} {illegal}");
}

#[test]
#[ignore = "takes minutes"]
fn soak_it_agrees_on_random_specs() {
    for start in (200..4200).step_by(500) {
        let [legal, illegal] = compare(random_specs(start..start + 500), 30);
        println!("{legal} legal, {illegal} illegal");
        assert!(legal > 2000 && illegal > 10_000);
    }
}

#[test]
#[ignore = "needs g++"]
fn it_agrees_on_arithmetic_at_its_limits() {
    let rules = [
        "a/b*b + a%b == a and a%b != 1",
        "a^b < 1e30",
        "gcd(a, b) > 1",
        "prime(a)",
        "abs(a)*abs(b)*4 > 7",
        "b == 0 or a/b < 0",
        "not (a < b and b < 3) or min(a, b) == max(a, 0)",
        "a*b*b < 1e37",
    ];
    let values: [i64; 14] = [
        i64::MIN,
        -7,
        -2,
        -1,
        0,
        1,
        2,
        3,
        64,
        127,
        3_215_031_751,
        341_550_071_728_321,
        i64::MAX - 24,
        i64::MAX,
    ];
    let pairs: Vec<String> = values
        .iter()
        .flat_map(|a| values.map(|b| format!("{a} {b}\n")))
        .collect();
    let any = "-2^63..2^63-1";
    let cases = rules.map(|rule| {
        (
            spec(&format!("a: {any}, b: {any}; assert {rule}")),
            pairs.clone(),
        )
    });
    let [legal, illegal] = compare(cases.into(), 0);
    assert!(legal > 300 && illegal > 300, "{legal} {illegal}");
}

#[test]
#[ignore = "needs g++"]
fn a_group_must_meet_the_problems_rules_too_and_names_stay_text() {
    let problem = spec(
        "int: 1..9, EOF: 1..9, _: 1..9, input: 1..9 # ends in \\\n\"??/*/\", s: /[\"\\\\%-]{1,3}/",
    );
    let groups = [
        problem.narrowed("int", "1..2").unwrap(),
        spec("a[4]: 0..9; t: line /.+/"),
    ];
    let validator = Validator::of(Some(&problem), &groups);
    let input = |first: u8| format!("{first} 1 1 1\n??/*/ \"\\-\n").into_bytes();
    assert_eq!(
        [0, 1, 2].map(|group| validator.check(group, &input(2))),
        [Ok(()), Ok(()), Ok(())]
    );
    assert_eq!(
        validator.check(0, &input(3)).unwrap_err(),
        "line 1, at `3`: int must be in 1..2 in this group\n"
    );
    assert_eq!(
        validator.check(1, &input(0)).unwrap_err(),
        "line 1, at `0`: int must be in 1..9\n"
    );
}

#[test]
#[ignore = "needs g++"]
fn the_parts_that_a_spec_needs_are_enough() {
    for text in [
        "\"go\"",
        "a: 1..9, b: 1..9; assert gcd(a, b) == 1",
        "n: 2..9; tree n { u: vertex, v: vertex }",
        "hidden w: 1..3; s: /(ab){w}/",
    ] {
        let spec = spec(text);
        let input = spec.generate(&mix(0, 9)).unwrap();
        assert_eq!(
            Validator::of(Some(&spec), &[]).check(0, input.as_bytes()),
            Ok(())
        );
    }
    assert!(!Spec::standalone_validator(Some(&spec("n: 1..9")), &[]).contains("Components"));
}
