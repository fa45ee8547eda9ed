//! Measures the time from editing a program to getting its verdict.

use crate::bench::{Bench, Goal, median, seconds};

const PROGRAM: &str = "#include <bits/stdc++.h>
using namespace std;
int main() {
    int n;
    cin >> n;
    vector<long long> a(n);
    for (auto &x : a) cin >> x;
    sort(a.begin(), a.end());
    map<long long, int> seen;
    for (auto x : a) seen[x]++;
    cout << seen.size() << '\\n';
}
";

pub fn against_plain_gcc(bench: &mut Bench) {
    bench.write("one/1.in", "3\n5 1 5\n");
    bench.write("one/1.ans", "2\n");
    let lines = [
        "sh -c 'g++ -O2 edited.cpp -o edited && ./edited < one/1.in'",
        "judge run edited.cpp -p one",
        "judge run edited.cpp -p one --local",
    ];
    let round = |edit: usize| {
        bench.write("edited.cpp", format!("{PROGRAM}int edit = {edit};\n"));
        lines.map(|line| seconds(|| bench.run(line, 0)))
    };
    let [plain_at_first, cold, _] = round(0);
    let warm: Vec<[f64; 3]> = (1..8).map(round).collect();
    let [plain, judge, local] =
        [0, 1, 2].map(|at| median(warm.iter().map(|round| round[at]).collect()));
    bench.ratio(
        "g++ and a run / judge, an edited bits/stdc++.h program",
        plain,
        judge,
        Goal::AtLeast(2.0),
    );
    bench.ratio("the same with --local", plain, local, Goal::AtLeast(2.0));
    bench.ratio(
        "the same with an empty cache",
        plain_at_first,
        cold,
        Goal::None,
    );
}
