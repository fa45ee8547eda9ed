// Breadth-first search over (row, column, top, right, front).
use std::collections::VecDeque;
use std::io::Read;

type State = [usize; 5];

fn search(rows: usize, columns: usize, start: State, target: State) -> i32 {
    let key = |s: State| (((s[0] - 1) * columns + s[1] - 1) * 6 + s[2] - 1) * 6 + s[4] - 1;
    let mut rolls = vec![-1; rows * columns * 36];
    rolls[key(start)] = 0;
    let mut queue = VecDeque::from(vec![start]);
    while let Some(state) = queue.pop_front().filter(|&state| state != target) {
        let [row, column, top, right, front] = state;
        for &next in &[
            [row - 1, column, front, right, 7 - top],
            [row + 1, column, 7 - front, right, top],
            [row, column - 1, right, 7 - top, front],
            [row, column + 1, 7 - right, top, front],
        ] {
            let inside = (1..=rows).contains(&next[0]) && (1..=columns).contains(&next[1]);
            if inside && rolls[key(next)] < 0 {
                rolls[key(next)] = rolls[key(state)] + 1;
                queue.push_back(next);
            }
        }
    }
    rolls[key(target)]
}

fn main() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let numbers: Vec<usize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let state = |line: &[usize]| [line[0], line[1], line[2], line[5], line[6]];
    let mut output = String::new();
    for case in numbers.chunks(18) {
        output += &format!("{}\n", search(case[0], case[1], state(&case[2..]), state(&case[10..])));
    }
    print!("{}", output);
}
