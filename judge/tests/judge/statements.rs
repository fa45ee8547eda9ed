//! `judge statement`

use crate::exporting::with_contest;
use crate::place::Place;

#[test]
fn a_booklet_has_each_problem_with_its_bounds_samples_subtasks_and_images() {
    let place = with_contest();
    place
        .judge("statement -p contest --out b.html")
        .exits(0)
        .says("4 problems");
    let page = place.read("b.html");
    for words in [
        "<h1>Winter Practice</h1>",
        "<h1>A. Range Sums</h1>",
        "<h1>B. A pair with a given sum</h1>",
        "Time limit: <b>1 s</b>",
        "<math display=\"block\"",
        "<mn>1000</mn>",
        "Subtasks 1 and 2 must pass",
        "<pre>\n7\n3</pre>",
        "src=\"data:image/png;base64,iVBOR",
        "<pre class=\"judge\">\nhigher</pre>",
        "Licence: CC-BY-4.0",
    ] {
        assert!(page.contains(words), "{words}");
    }
    assert!(!page.contains("{{") && page.find("Sample input 1") < page.find("<h2>Note</h2>"));

    let settings = place
        .read("contest/ranges/problem.toml")
        .replace("n: 1..2e5", "n: 1..1234");
    place.write("contest/ranges/problem.toml", settings).write(
        "contest/guess/samples/1.interaction",
        "<10\r\n>7\r\n<correct\r\n",
    );
    place.judge("statement -p contest --out b.html").exits(0);
    let page = place.read("b.html");
    assert!(
        page.contains("at most <math display=\"inline\"><mn>1234</mn>")
            && !page.contains("<pre class=\"judge\">\nhigher")
    );
}

#[test]
fn text_from_the_problem_stays_text() {
    let place = Place::new();
    let odd = "<script>alert(1)</script>";
    place
        .write("p/problem.toml", format!("name = '{odd}'\nauthor = '{odd}'\n[[group]]\nname = 'g'\npoints = 1\ndescription = 'a | {odd}'"))
        .write("p/statement.md", format!("{odd}\n\nA vector<int> [x](javascript:alert(1)) $\\text{{{odd}}}$ <!-- use a heap -->"))
        .write("p/samples/1.in", format!("{odd}\x1b[2J"))
        .write("p/samples/1.ans", "</pre>")
        .write("p/g/1.in", "")
        .write("p/g/1.ans", "");
    place.judge("statement -p p --out p.html").exits(0);
    let page = place.read("p.html");
    assert!(
        page.contains("vector&lt;int&gt;") && page.matches("&lt;script").count() >= 6,
        "{page}"
    );
    assert!(
        ["<script", "javascript:", "heap", "\x1b"]
            .iter()
            .all(|words| !page.contains(words)),
        "{page}"
    );
}

#[test]
fn a_fault_is_named_with_its_place_and_nothing_is_written() {
    let mut place = Place::new();
    place.judge("new p").exits(0);
    for (text, words) in [
        (
            "a\n\n{{ m.max }}",
            "p/statement.md, line 3: `{{ m.max }}`: the spec has no upper bound on `m`",
        ),
        ("{{ smal.n.max }}", "did you mean `small`"),
        ("\n$n \\lee 5$", "line 2: the formula"),
        ("![](problem.toml)", "is not a PNG"),
        (
            "![](https://example.org/a.png)",
            "save it beside the statement",
        ),
    ] {
        place.write("p/statement.md", text);
        place
            .judge("statement -p p --out p.html")
            .exits(2)
            .says(words);
    }
    place
        .judge("statement -p p --out p.txt")
        .exits(2)
        .says(".html or .pdf");
    place.set("TUMBLE_BROWSER", "no-such-browser");
    place
        .judge("statement -p p --out p.pdf")
        .exits(2)
        .says("write an .html file");
    assert!(place.list(".").iter().all(|name| !name.starts_with("p.")));
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_prints_the_booklet_and_it_fits_a_phone() {
    let place = with_contest();
    place
        .judge("statement -p contest --out 'a #1/b.pdf'")
        .exits(0);
    let pdf =
        String::from_utf8_lossy(&std::fs::read(place.path("a #1/b.pdf")).unwrap()).into_owned();
    assert!(pdf.starts_with("%PDF") && pdf.matches("/Type /Page\n").count() >= 5);
    assert_eq!(place.list("a #1"), ["b.pdf"]);

    let wide = format!(
        "\n$${}1$$\n\n${}1$\n\n    {}\n",
        "1+".repeat(60),
        "a_1+".repeat(60),
        "x".repeat(200)
    );
    place.write(
        "contest/pair/statement.md",
        place.read("contest/pair/statement.md") + &wide,
    );
    place.judge("statement -p contest --out b.html").exits(0);
    let mut browser = crate::reporting::browser::Browser::start(&place);
    browser.be_a_phone();
    browser.open(&place, "b.html");
    assert_eq!(
        browser.value("document.documentElement.scrollWidth <= 390"),
        true
    );
}
