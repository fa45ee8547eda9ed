//! How long `judge harden` takes on an ordinary problem.

use crate::bench::{Bench, Goal, seconds};

const SETTINGS: &str = r#"
name = "Shortest paths"
spec = "n: 2..2e5, m: 0..2e5; graph n, m { u: vertex, v: vertex, w: 1..1e9 }"

[[group]]
name = "secret"
"#;

pub fn shortest_paths(bench: &mut Bench) {
    bench.write("paths/problem.toml", SETTINGS);
    bench.write(
        "paths/submissions/accepted/dijkstra.cpp",
        include_str!("shortest_path.cpp"),
    );
    let mut report = serde_json::Value::Null;
    let time = seconds(|| report = bench.json("judge harden -p paths -j 2", 0));
    bench.figure(
        "40 lines of C++, with inputs of 200,000",
        time,
        "s",
        Goal::AtMost(180.0),
    );
    for field in ["mutants", "killed_before", "killed"] {
        bench.figure(field, report[field].as_f64().unwrap(), "", Goal::None);
    }
    let added = report["added"].as_array().unwrap().len();
    bench.figure("tests added", added as f64, "", Goal::None);
}
