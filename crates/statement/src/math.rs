//! Turns a formula in TeX into MathML, which browsers draw without a script.

use pulldown_latex::config::DisplayMode;
use pulldown_latex::{Parser, RenderConfig, Storage, push_mathml};

const LONGEST: usize = 10_000;
const DEEPEST: usize = 50;
/// Other judges do not know these, and a macro could expand without end.
const DEFINING: [&str; 10] = [
    "def",
    "gdef",
    "edef",
    "xdef",
    "let",
    "futurelet",
    "global",
    "newcommand",
    "renewcommand",
    "providecommand",
];
const ELEMENTS: &str = "math mrow mi mn mo mtext mspace mfrac msqrt mroot mstyle mpadded mphantom msub msup msubsup munder \
    mover munderover mmultiscripts mprescripts none mtable mtr mtd semantics menclose";

pub fn mathml(tex: &str, is_display: bool) -> Result<String, String> {
    check_size(tex)?;
    if tex.replace(r"\%", "").contains('%') {
        return Err(r"`%` starts a comment there; write `\%`".into());
    }
    let mut commands = tex
        .split('\\')
        .skip(1)
        .filter_map(|rest| rest.split(|c: char| !c.is_ascii_alphabetic()).next());
    if let Some(command) = commands.find(|command| DEFINING.contains(command)) {
        return Err(format!(
            "`\\{command}` is not supported; write the macro out"
        ));
    }
    let tex = tex
        .replace(r"\left<", r"\left\langle ")
        .replace(r"\right>", r"\right\rangle ");
    let storage = Storage::new();
    let events: Result<Vec<_>, _> = Parser::new(&tex, &storage).collect();
    let events = events.map_err(|fault| {
        let said = fault.to_string();
        said.lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches("parsing error: ")
            .to_owned()
    })?;
    let config = RenderConfig {
        display_mode: if is_display {
            DisplayMode::Block
        } else {
            DisplayMode::Inline
        },
        ..RenderConfig::default()
    };
    let mut written = String::new();
    let events = events.into_iter().map(Ok::<_, std::convert::Infallible>);
    push_mathml(&mut written, events, config).map_err(|cause| cause.to_string())?;
    let written = with_escaped_operators(&written);
    match is_only_mathml(&written) {
        true => Ok(written),
        false => Err("it cannot be shown in a page; write it more simply".into()),
    }
}

/// The library writes the operators `<` and `&` as they are.
fn with_escaped_operators(written: &str) -> String {
    let each = written.char_indices().map(|(at, c)| {
        let starts =
            |is_start: fn(char) -> bool| written[at + c.len_utf8()..].starts_with(is_start);
        match c {
            '<' if !starts(|next| next.is_ascii_alphabetic() || next == '/') => "&lt;",
            '&' if !starts(|next| next.is_ascii_alphabetic() || next == '#') => "&amp;",
            _ => &written[at..at + c.len_utf8()],
        }
    });
    each.collect()
}

fn check_size(tex: &str) -> Result<(), String> {
    let depths = tex.chars().scan(0usize, |depth, c| {
        *depth = (*depth + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
        Some(*depth)
    });
    match tex.len() > LONGEST || depths.max() > Some(DEEPEST) {
        true => Err(format!(
            "a formula may have at most {LONGEST} characters and {DEEPEST} levels of braces"
        )),
        false => Ok(()),
    }
}

/// No text of a formula may become an element, a link or a script in the page.
fn is_only_mathml(written: &str) -> bool {
    let written = written.replace("&nbsp;", " ");
    roxmltree::Document::parse(&written).is_ok_and(|document| {
        document.descendants().all(|node| {
            let is_known = ELEMENTS
                .split_whitespace()
                .any(|name| name == node.tag_name().name());
            let is_active = |name: &str| name.starts_with("on") || name == "href";
            node.is_root()
                || node.is_text()
                || is_known && !node.attributes().any(|one| is_active(one.name()))
        })
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_usual_formulas_of_statements_are_drawn() {
        for tex in [
            r"1 \le n < 2 \cdot 10^{5}",
            r"a > b \geqslant c \ne d",
            r"\sum_{i=1}^n \lfloor \frac{a_i}{2} \rfloor \bmod 7",
            r"a \& b \oplus c",
            r"\lvert s \rvert",
            r"\text{a < b \& c}",
            r"\mathtt{a\_b}",
            r"\operatorname{lcm}(a, b)",
            r"100\,000",
            r"\begin{cases} 1 & x < 0 \\ 2 & \text{else} \end{cases}",
            r"\binom{n}{k} \pmod{p}",
            r"x \not< y",
            r"\left< a \right>",
            r"a_1, \ldots, a_n",
            r"\sqrt{2} \times \{1, 2\}",
            r"\texttt{abc}",
            r"\textbf{a}",
            r"\mathit{row\_count}",
            r"a \lt b",
            "x' = 5\\%",
        ] {
            assert!(
                mathml(tex, false).is_ok(),
                "{tex}: {:?}",
                mathml(tex, false)
            );
        }
        assert!(mathml("100%", false).is_err());
        assert!(mathml(r"\lee 5", false).is_err() && mathml(r"\def\a{\a}\a", false).is_err());
    }

    proptest! {
        #![proptest_config(tumble_testing::seeded(3000))]
        #[test]
        fn no_formula_crashes_or_becomes_html(
            tex in r#"(\\text|\\operatorname|\\mathtt|\\color|\\left|\\right|\\frac|\\not|\\begin\{matrix\}|\\end\{matrix\}|<b>|</b>|[{}{}<>&"^_a1é \\]){1,9}"#,
        ) {
            prop_assert!(!mathml(&tex, false).unwrap_or_default().contains("<b>"));
        }
    }
}
