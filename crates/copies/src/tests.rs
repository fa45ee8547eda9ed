use proptest::prelude::*;

use super::*;

fn statements() -> impl Strategy<Value = Vec<String>> {
    let statement =
        "(if \\(@[a-f] [<>] [0-9]{1,2}\\) )?@[a-f] = @[a-f] [-+*%] (@[a-f]|[0-9]{1,2});";
    prop::collection::vec(statement, 20..30)
}

fn groups(texts: &[String], starter: &str) -> Vec<(Vec<usize>, f64)> {
    let programs = Vec::from_iter(
        texts
            .iter()
            .map(|text| Fingerprints::of("c", &text.replace('@', "v"))),
    );
    let starter = [Fingerprints::of("c", &starter.replace('@', "v"))];
    let found = Comparison::of(&programs, &starter).findings().groups;
    found
        .into_iter()
        .map(|group| (group.programs, group.share))
        .collect()
}

proptest! {
    #![proptest_config(tumble_testing::seeded(24))]

    #[test]
    fn only_copies_are_found(class in prop::collection::vec(statements(), 12), given in statements(), is_declared: bool) {
        let given = given.join("\n").repeat(2);
        let mut texts = Vec::from_iter(class.iter().map(|own| own.join("\n")));
        texts.push(class[0].join(" // mine\n").replace('@', "other_"));
        let mut moved = class[1].clone();
        moved.rotate_left(9);
        moved.insert(4, "int unused = 0;".into());
        texts.push(moved.join("\n").replace('@', "x"));
        let texts = Vec::from_iter(texts.iter().map(|own| format!("{}\n{own}", given.replace('@', "given_"))));

        let found = groups(&texts, if is_declared { &given } else { "" });
        prop_assert_eq!(found.len(), 2);
        prop_assert_eq!(&found[0], &(vec![0, 12], 1.0));
        prop_assert!(found[1].0 == [1, 13] && found[1].1 > 0.6 && found[1].1 < 1.0);
    }

    #[test]
    fn a_whole_class_may_be_one_group_unless_that_is_the_starter_code(own in statements()) {
        let texts = vec![own.join("\n"); 27];
        prop_assert_eq!(groups(&texts, ""), [(Vec::from_iter(0..27), 1.0)]);
        prop_assert_eq!(groups(&texts, &texts[0]), []);
    }
}

#[test]
fn a_short_program_counts_only_if_a_few_have_the_very_same_text() {
    let short = |name: &str| format!("{name} = f(1, 2) + g(3); print({name});");
    let mut texts = vec![short("a"), short("b"), short("a")];
    assert_eq!(groups(&texts, ""), []);
    texts.extend(["x + 1", "y - 1", "z * 1"].map(String::from));
    assert_eq!(groups(&texts, ""), [(vec![0, 2], 1.0)]);
}
