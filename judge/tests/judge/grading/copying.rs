//! The report of programs that are alike.

use serde_json::json;

use super::class::Class;
use crate::place::{Place, bundled_text};

#[test]
fn a_disguised_copy_is_shown_to_the_teacher_only_and_changes_no_grade() {
    let place = Place::for_class();
    let [own, other, given] = [
        "dicey-maze/submissions/accepted/bfs.c",
        "moving-dice/submissions/accepted/dfs.c",
        "dicey-maze/submissions/accepted/dfs.c",
    ]
    .map(bundled_text);
    let disguised = own
        .replace("queue", "todo")
        .replace("{\n", "\n{ /* <script> */\n")
        .replacen("return", "int spare = 0; return", 1);
    place
        .write("class/ann.c", &own)
        .write("class/bob.c", disguised)
        .write("class/cy.c", other)
        .write("class/di.c", &given)
        .write("class/ed.c", &given)
        .write("given.c", &given)
        .write("a.toml", "[[problem]]\npath = 'sum'\nstarter = 'given.c'");
    let before = place.grade("class -p sum --time-limit 0.1");
    let similar = &before.0["similar"];
    assert_eq!(
        [&similar[0]["contestants"], &similar[1]["contestants"]],
        [&json!(["di", "ed"]), &json!(["ann", "bob"])]
    );
    assert!(similar[0]["share"] == 1 && similar[1]["share"].as_f64() > Some(0.8));

    let after = place.grade("class --assignment a.toml --time-limit 0.1");
    assert_eq!(
        (after.rows(), &after.0["similar"][0]["contestants"]),
        (before.rows(), &json!(["ann", "bob"]))
    );
    assert_eq!(place.list("results/copies"), ["1.html"]);
    let page = place.read("results/copies/1.html");
    assert!(page.matches("class=\"shared\"").count() > 20 && !page.contains("<script>"));
    let feedback = place.read("results/feedback/ann.html");
    assert!(!feedback.contains("bob") && !feedback.contains("alike"));
}

#[test]
fn the_members_of_a_team_are_no_copiers() {
    let place = Place::for_class();
    place
        .write("roster.csv", "name,group\nann,Team 1\nbob,Team 1\n")
        .write(
            "class/Team 1/sum.c",
            bundled_text("dicey-maze/submissions/accepted/bfs.c"),
        );
    let results = place.grade("class -p sum --roster roster.csv --time-limit 0.1");
    assert_eq!(
        (results.rows().len(), &results.0["similar"]),
        (2, &json!([]))
    );
}
