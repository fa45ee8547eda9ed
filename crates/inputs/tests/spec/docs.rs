use crate::{generated, mix, of_kind, spec};

/// A `spec` block is one spec, and a `specs` block has one on each line.
pub fn examples() -> Vec<String> {
    let reference =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/spec.md"))
            .unwrap();
    let blocks = reference.split("```").skip(1).step_by(2);
    let examples = blocks.flat_map(|block| match block.split_once('\n') {
        Some(("spec", text)) => vec![text],
        Some(("specs", lines)) => lines.lines().collect(),
        _ => Vec::new(),
    });
    examples.map(String::from).collect()
}

#[test]
fn every_example_in_the_reference_generates_legal_inputs() {
    let examples = examples();
    assert!(examples.len() >= 30, "{}", examples.len());
    for spec in examples.iter().map(|text| spec(text)) {
        generated(&spec, &of_kind(&spec, "smallest", 0, 1));
        for size in (1..60).step_by(3) {
            generated(&spec, &mix(size.into(), size));
        }
    }
}
