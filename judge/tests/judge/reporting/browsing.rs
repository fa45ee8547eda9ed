//! The pages, in a real browser and by keyboard alone.

use serde_json::json;

use super::browser::Browser;
use crate::grading::class::{Class, NEVER_COMPILES};
use crate::place::{Place, SUM};

const NAMES: &str = "#scoreboard tbody th a";
const MAZES: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../problems/dicey-maze/submissions"
);

#[test]
#[ignore = "needs Chromium"]
fn the_scoreboard_sorts_filters_and_leads_to_the_board() {
    let place = Place::for_class();
    for (team, program) in [
        ("team-9", "wrong_answer/mirrored_die.c"),
        ("team-10", "accepted/bfs.c"),
    ] {
        let text = std::fs::read(format!("{MAZES}/{program}")).unwrap();
        place.write(format!("class/{team}/dicey-maze.c"), text);
    }
    place
        .write_c("class/team-9/sum.c", SUM)
        .write("class/<b>équipe/.keep", "");
    place.grade("class -p dicey-maze -p sum");
    let mut browser = Browser::start(&place);
    browser.open(&place, "results/index.html");
    assert_eq!(browser.texts(NAMES), ["team-9", "team-10", "<b>équipe"]);
    assert_eq!(browser.texts("#problem-1 caption").len(), 2);

    browser.tab_to("thead th:nth-child(2) button");
    browser.enter();
    assert_eq!(browser.texts(NAMES), ["<b>équipe", "team-9", "team-10"]);
    browser.tab_to("thead th:nth-child(4) button");
    browser.enter();
    assert_eq!(browser.texts(NAMES)[0], "team-10");
    browser.enter();
    assert_eq!(browser.texts(NAMES)[2], "team-10");
    assert_eq!(browser.texts("[aria-sort=ascending]"), ["dicey-maze"]);

    browser.open(&place, "results/index.html");
    browser.tab_to("#find");
    browser.type_in("EQUI");
    assert_eq!(browser.texts(NAMES), ["<b>équipe"]);
    browser.value("document.querySelector('#find').value = ''");
    browser.tab_to("#verdict");
    browser.type_in("W");
    assert_eq!(browser.texts(NAMES), ["team-9"]);

    browser.tab_to("a.result");
    browser.enter();
    browser.wait_for("details/team-9.html");
    assert_eq!(
        browser.texts("#problem-1 figcaption")[1..],
        ["Board", "Expected", "Got"]
    );
    assert_eq!(browser.texts("#problem-1 mark").len(), 2);
    browser.tab_to("#problem-1 details:last-child summary");
    browser.enter();
    assert!(
        browser
            .texts("#problem-1 details pre")
            .concat()
            .contains("int main")
    );

    let narrow = json!({ "width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": false });
    browser.call("Emulation.setDeviceMetricsOverride", narrow);
    for page in ["index.html", "details/team-9.html", "feedback/team-9.html"] {
        browser.open(&place, &format!("results/{page}"));
        assert_eq!(
            browser.value("document.documentElement.scrollWidth <= innerWidth"),
            true,
            "{page}"
        );
        let [light, dark] = ["light", "dark"].map(|scheme| {
            let features =
                json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
            browser.call("Emulation.setEmulatedMedia", features);
            browser.value("Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/))")
        });
        assert!(
            light.as_u64() > Some(200) && dark.as_u64() < Some(50),
            "{page}"
        );
    }
    let is_page = |address: &String| address.starts_with("file://") && address.contains(".html");
    assert!(!browser.requests.is_empty() && browser.requests.iter().all(is_page));
}

#[test]
#[ignore = "needs Chromium"]
fn a_long_scoreboard_is_shown_in_parts_and_searched_whole() {
    let place = Place::for_class();
    let roster: String = (1..=1200)
        .map(|number| format!("team-{number}\n"))
        .collect();
    place
        .write("roster.csv", roster)
        .write_c("class/team-700.c", SUM);
    place.grade("class -p sum --roster roster.csv");
    let mut browser = Browser::start(&place);
    browser.open(&place, "results/index.html");
    let names = browser.texts(NAMES);
    assert_eq!((names.len(), &names[0][..]), (200, "team-700"));
    browser.value("document.querySelector('#more').click()");
    assert_eq!(browser.texts(NAMES).len(), 1000);
    browser.value("document.querySelector('#find').focus()");
    browser.type_in("1199");
    assert_eq!(browser.texts(NAMES), ["team-1199"]);
}

#[test]
#[ignore = "needs Chromium"]
fn the_view_is_the_same_after_a_visit_and_find_knows_only_people() {
    let place = Place::for_class();
    for name in ["Łukasz", "O’Neil", "Abe"] {
        place.write(format!("class/{name}/sum.c"), NEVER_COMPILES);
    }
    place
        .write_c("class/Zed/sum.c", SUM)
        .write("class/Yan/lukasz.pdf", "");
    place.grade("class -p sum");
    let mut browser = Browser::start(&place);
    browser.open(&place, "results/index.html");
    browser.tab_to("#verdict");
    browser.type_in("C");
    browser.tab_to("thead th:nth-child(2) button");
    browser.enter();
    browser.enter();
    for way_back in ["history.back()", "document.querySelector('nav a').click()"] {
        browser.value("document.querySelector('#scoreboard tbody tr:last-child a').click()");
        browser.wait_for("details/Abe.html");
        browser.value(way_back);
        browser.wait_for("index.html");
        assert_eq!(browser.texts(NAMES), ["O’Neil", "Łukasz", "Abe"]);
        assert_eq!(
            browser.value("document.querySelector('#verdict').value"),
            "CE"
        );
        assert_eq!(browser.texts("[aria-sort=descending]"), ["Contestant"]);
    }
    browser.value("document.querySelector('#verdict').value = ''");
    for (typed, found) in [
        ("lukasz", "Łukasz"),
        ("łuk", "Łukasz"),
        ("O'Neil", "O’Neil"),
    ] {
        browser.value("document.querySelector('#find').select()");
        browser.type_in(typed);
        assert_eq!(browser.texts(NAMES), [found]);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_phone_shows_whole_grades_names_and_differences() {
    let place = Place::for_class();
    let long = "7 ".repeat(60);
    for number in 1..=11 {
        let name = format!("long/sample/a-very-long-name-that-many-tests-share-{number}");
        place
            .write(format!("{name}.in"), "")
            .write(format!("{name}.ans"), format!("{long}1"));
    }
    let folder =
        "class/Maximiliane Wolfeschlegelsteinhausen-Bergerdorff_1234567_assignsubmission_file";
    place
        .write_c(
            format!("{folder}/long.c"),
            &format!("int main(void) {{ puts(\"{long}2\"); }}"),
        )
        .write_c(format!("{folder}/sum.c"), SUM)
        .write("a.toml", "out_of = 200");
    for number in 0..9 {
        place.write(
            format!("class/Bob_8_assignsubmission_file/an essay with a long name {number}.pdf"),
            "",
        );
    }
    let results = place.grade("class -p sum -p long --assignment a.toml");
    let mut browser = Browser::start(&place);
    browser.be_a_phone();
    let all = |selector: &str, holds: &str| {
        format!(
            "(all => all.length > 0 && all.every(e => {{ const box = e.getBoundingClientRect(); return {holds} }}))([...document.querySelectorAll({selector:?})])"
        )
    };
    let is_in_view = "box.right <= e.closest('.scroll, .code').getBoundingClientRect().right && box.right <= 390";
    browser.open(&place, "results/index.html");
    assert_eq!(
        browser.value(&all(
            "#scoreboard td:is(:nth-child(3), :nth-child(4))",
            is_in_view
        )),
        true
    );
    assert_eq!(
        browser.value(&all("#scoreboard tbody tr:last-child", "box.height < 60")),
        true
    );
    assert_eq!(browser.texts("#problem-2 .hardest th").len(), 11);
    assert_eq!(
        browser.value(&all(".hardest th", "e.scrollWidth <= e.clientWidth")),
        true
    );
    let page = results.0["contestants"][1]["feedback"].as_str().unwrap();
    browser.open(&place, &format!("results/{page}"));
    assert_eq!(browser.value(&all("mark", is_in_view)), true);
}
