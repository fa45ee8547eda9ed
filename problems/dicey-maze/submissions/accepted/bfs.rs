// Breadth-first search over (row, column, top, front).
use std::io::Read;

/// The four side faces around each top face, each followed by the one to its right.
const RINGS: [[usize; 4]; 6] =
    [[2, 3, 5, 4], [1, 4, 6, 3], [1, 2, 6, 5], [1, 5, 6, 2], [1, 3, 6, 4], [2, 4, 5, 3]];

fn search(maze: &[[i32; 12]; 12], start: [usize; 4]) -> Option<Vec<String>> {
    let mut seen = [[[[false; 7]; 7]; 12]; 12];
    let mut queue = vec![(start, 0)];
    let mut head = 0;
    while let Some(&([row, column, top, front], _)) = queue.get(head) {
        let ring = RINGS[top - 1];
        let right = ring[(ring.iter().position(|&face| face == front)? + 1) % 4];
        for &[r, c, t, f] in &[
            [row - 1, column, front, 7 - top],
            [row, column + 1, 7 - right, front],
            [row + 1, column, 7 - front, top],
            [row, column - 1, right, front],
        ] {
            if (maze[r][c] != -1 && maze[r][c] != top as i32) || seen[r][c][t][f] {
                continue;
            }
            seen[r][c][t][f] = true;
            queue.push(([r, c, t, f], head));
            if [r, c] == start[..2] {
                let parent = |&at: &usize| Some(queue[at].1).filter(|_| at > 0);
                let mut route: Vec<String> = std::iter::successors(Some(queue.len() - 1), parent)
                    .map(|at| format!("({},{})", queue[at].0[0], queue[at].0[1]))
                    .collect();
                route.reverse();
                return Some(route);
            }
        }
        head += 1;
    }
    None
}

fn main() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let mut words = input.split_whitespace();
    let mut output = String::new();
    while let Some(name) = words.next().filter(|&name| name != "END") {
        let mut number = || words.next().unwrap().parse::<i32>().unwrap();
        let [rows, columns, row, column, top, front] = [(); 6].map(|_| number() as usize);
        let mut maze = [[0; 12]; 12];
        for line in &mut maze[1..=rows] {
            line[1..=columns].fill_with(&mut number);
        }
        let lines = match search(&maze, [row, column, top, front]) {
            Some(route) => route.chunks(9).map(|line| line.join(",")).collect(),
            None => vec!["No Solution Possible".to_owned()],
        };
        output += &format!("{}\n  {}\n", name, lines.join(",\n  "));
    }
    print!("{}", output);
}
