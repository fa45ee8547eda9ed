use tumble_solver::{Die, Direction};

use crate::naive;

#[test]
fn the_orientations_are_the_rotations_of_the_die() {
    let mut all = Die::ALL.map(Die::faces);
    all.sort_unstable();
    assert_eq!(all[..], naive::orientations());
    assert!(Die::ALL.is_sorted_by_key(|die| (die.top(), die.front())));
}

#[test]
fn all_96_rolls_follow_the_rules_and_can_be_undone() {
    for die in Die::ALL {
        for (direction, (_, faces)) in Direction::ALL
            .into_iter()
            .zip(naive::rolls((1, 1), die.faces()))
        {
            assert_eq!(die.roll(direction).faces(), faces);
            assert_eq!(die.roll(direction).top(), faces[0]);
            assert_eq!(die.roll(direction).roll(direction.opposite()), die);
        }
    }
}

#[test]
fn only_rotations_of_the_die_can_be_made() {
    let real = naive::orientations();
    for code in 0..8u32.pow(6) {
        let faces = [0, 1, 2, 3, 4, 5].map(|digit| (code >> (3 * digit)) as u8 % 8);
        assert_eq!(
            Die::from_faces(faces).map(Die::faces),
            real.contains(&faces).then_some(faces)
        );
    }
    for (top, front) in (0..=255).flat_map(|top| (0..=255).map(move |front| (top, front))) {
        let faces = real
            .iter()
            .find(|faces| (faces[0], faces[4]) == (top, front));
        assert_eq!(Die::new(top, front).map(Die::faces), faces.copied());
    }
}
