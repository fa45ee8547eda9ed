//! The rules as the statements give them, sharing no table with the solver.

/// Top, bottom, left, right, front, back.
pub type Faces = [u8; 6];

/// Row and column.
pub type Place = (u8, u8);

/// Up, right, down and left. A place may be off the board.
pub fn rolls((row, column): Place, [t, b, l, r, f, k]: Faces) -> [(Place, Faces); 4] {
    [
        ((row - 1, column), [f, k, l, r, b, t]),
        ((row, column + 1), [l, r, b, t, f, k]),
        ((row + 1, column), [k, f, l, r, t, b]),
        ((row, column - 1), [r, l, t, b, f, k]),
    ]
}

/// Every orientation, sorted.
pub fn orientations() -> Vec<Faces> {
    let mut found = vec![[1, 6, 4, 3, 2, 5]];
    for _ in 0..6 {
        found.extend(
            found
                .clone()
                .into_iter()
                .flat_map(|faces| rolls((1, 1), faces).map(|to| to.1)),
        );
        found.sort_unstable();
        found.dedup();
    }
    found
}
