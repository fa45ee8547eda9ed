//! A spec's rules as a statement gives them, and the asserts that a group adds.

use tumble_inputs::{Inputs, Spec};

use crate::author::Author;
use crate::{generated, mix, of_kind, spec};

const CASES: &str = "let most = 2e5; t: 1..1e4; repeat t { n: 1..most, m: n-1..2*n; a[n]: -1e9..123456 distinct; s: /[a-z]{1,n}/ }; assert sum(n) < 300001";

#[test]
fn a_bound_is_written_as_a_statement_would() {
    let spec = spec(CASES);
    for (subject, is_upper, wanted) in [
        ("n", true, r"2 \cdot 10^{5}"),
        ("t", true, "10^{4}"),
        ("a", false, "-10^{9}"),
        ("a", true, r"123\,456"),
        ("m", false, "n-1"),
        ("m", true, r"2 \cdot n"),
        ("s", true, "n"),
        ("sum( n )", true, r"3 \cdot 10^{5}"),
    ] {
        assert_eq!(
            spec.constraints().bound(subject, is_upper).as_deref(),
            Ok(wanted)
        );
    }
    let small = spec
        .narrowed("n", "1..50")
        .unwrap()
        .asserting("sum(n) <= 700")
        .unwrap()
        .asserting("t < 10")
        .unwrap();
    let most = |subject| small.constraints().bound(subject, true).unwrap();
    assert_eq!(["n", "sum(n)", "t"].map(most), ["50", "700", "9"]);
    assert_eq!(
        small.constraints().added(),
        [r"$n \le 50$", r"$\sum n \le 700$", "$t < 10$"]
    );
    assert!(
        spec.constraints()
            .bound("k", true)
            .unwrap_err()
            .contains("no upper bound on `k`")
    );
    assert!(spec.constraints().bound("sum(n)", false).is_err());
}

#[test]
fn fields_of_one_name_must_agree() {
    let spec = spec("either { 1, x: 1..9 } or { 2, x: 1..99 }");
    assert_eq!(spec.constraints().bound("x", false).as_deref(), Ok("1"));
    assert!(
        spec.constraints()
            .bound("x", true)
            .unwrap_err()
            .contains("several fields")
    );
}

#[test]
fn every_rule_is_listed_or_named() {
    assert_eq!(
        spec(CASES).constraints().all(),
        [
            r"$1 \le t \le 10^{4}$",
            r"$1 \le n \le 2 \cdot 10^{5}$",
            r"$n-1 \le m \le 2 \cdot n$",
            r"$-10^{9} \le {a}_{i} \le 123\,456$; the values are distinct",
            r"$1 \le \lvert s \rvert \le n$, and $s$ has only the characters `` [a-z] ``",
            r"$\sum n < 300\,001$",
        ]
    );
    let spec = spec(
        "n: 2..9; tree n { u: vertex, v: vertex, w: -1 | 0.5..9 }; k: 1..2; if k == 1 { assert n > 3; \"x\" }",
    );
    let all = spec.constraints().all().join("\n");
    assert!(
        all.contains("form a tree") && all.contains(r"$w = -1$ or $0.5 \le w \le 9$"),
        "{all}"
    );
    assert_eq!(spec.constraints().unlisted(), ["n > 3"]);
}

#[test]
fn any_spec_gives_formulas_whose_braces_match() {
    for spec in (0..600).filter_map(|seed| Spec::parse(&Author::spec(seed)).ok()) {
        for rule in spec.constraints().all() {
            let formulas = rule.split("``").next().unwrap();
            let count = |mark| formulas.matches(mark).count();
            assert!(
                count('{') == count('}') && count('$') % 2 == 0,
                "{}\n{rule}",
                spec.text()
            );
        }
    }
}

#[test]
fn an_added_assert_goes_in_the_outermost_braces_that_know_its_names() {
    let wide = spec("t: 1..100; repeat t { n: 1..1000, m: 1..1000 }");
    let is_legal = |spec: &Spec, input: &str| spec.validate(input.as_bytes()).is_ok();
    let (total, each) = (
        wide.asserting("sum(n) <= 10").unwrap(),
        wide.asserting("n*m <= 10").unwrap(),
    );
    assert!(is_legal(&total, "2\n5 9\n5 9\n") && !is_legal(&total, "2\n5 1\n6 1\n"));
    assert!(is_legal(&each, "2\n9 1\n9 1\n") && !is_legal(&each, "2\n1 1\n4 3\n"));
    let largest = generated(&total, &of_kind(&total, "largest", 0, 100));
    let first = |line: &str| line.split(' ').next().unwrap().parse::<u32>().unwrap();
    assert_eq!(largest.lines().skip(1).map(first).sum::<u32>(), 10);
    (0..30).for_each(|index| drop(generated(&each, &mix(index, 100))));

    let branches = spec("either { 1, x: 1..9 } or { 2, x: 1..9 }")
        .asserting("x != 5")
        .unwrap();
    assert_eq!(
        ["1 5\n", "2 5\n", "2 4\n"].map(|input| is_legal(&branches, input)),
        [false, false, true]
    );
    for (condition, words) in [
        ("n*k <= 10", "`k`"),
        ("n <= 5; t > 1", "the end of the assert"),
        ("t > 500", "can never hold"),
    ] {
        let error = wide.asserting(condition).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
