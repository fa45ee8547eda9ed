//! The kinds of generated mazes.

use tumble_solver::dicey_maze::{MAX_SIDE, Maze, NamedMaze, Tile};
use tumble_solver::{Board, Die, Direction, Square};

use super::layout::{blank, cropped, moved, transformed, with_die};
use super::plant::{broken, decorate, flood, plant, random_blank, random_square};
use super::stored::{CROWDED, ROUTES, Stored, fitting, longer_side};
use super::{FairMaze, MAX_MAZES, names};
use crate::symmetry::{Symmetry, heading};
use crate::{Kind, MAX_SIZE, Random, Request};

/// The mazes in an input of one kind: enough for every shape, and for every roll.
const PER_KIND: usize = 100;

/// Only one maze in this many of a kind is a large search, so that slow languages pass.
const HEAVY_EVERY: usize = 6;

struct Family {
    name: &'static str,
    about: &'static str,
    /// Its share of the mix.
    weight: u8,
    /// Makes the maze at a position; kinds that cover a list go through it in that order.
    make: fn(&mut Workshop, usize) -> Maze,
}

const FAMILIES: [Family; 12] = [
    Family {
        name: "planted",
        about: "one route of random length among dead ends",
        weight: 22,
        make: |shop, _| shop.on_roomy_board(Workshop::planted),
    },
    Family {
        name: "crossing",
        about: "routes that cross squares in several orientations",
        weight: 12,
        make: |shop, _| shop.on_roomy_board(Workshop::crossing),
    },
    Family {
        name: "lengths",
        about: "a route of each even length in turn",
        weight: 6,
        make: Workshop::next_length,
    },
    Family {
        name: "long",
        about: "the longest routes known, turned, renamed and among new dead ends",
        weight: 3,
        make: |shop, _| shop.long(),
    },
    Family {
        name: "near-miss",
        about: "no route, but one square or a turn of the die away from one",
        weight: 16,
        make: |shop, _| shop.on_roomy_board(Workshop::near_miss),
    },
    Family {
        name: "flood",
        about: "no route and the largest search, between small mazes",
        weight: 4,
        make: |shop, position| match position % HEAVY_EVERY {
            0 => flood(&mut shop.random, Board::new(shop.side, shop.side)),
            _ => shop.small(),
        },
    },
    Family {
        name: "crowded",
        about: "a route found only after a large search, between small mazes",
        weight: 4,
        make: |shop, position| match position % HEAVY_EVERY {
            0 => shop.crowded(),
            _ => shop.small(),
        },
    },
    Family {
        name: "shapes",
        about: "each shape from 1×1 to 10×10 in turn",
        weight: 10,
        make: Workshop::next_shape,
    },
    Family {
        name: "rolls",
        about: "routes that open with each of the 24 orientations and 4 directions",
        weight: 4,
        make: Workshop::next_roll,
    },
    Family {
        name: "extremes",
        about: "awkward names; boards all wild, all empty or all one number; starts in corners",
        weight: 6,
        make: Workshop::extreme,
    },
    Family {
        name: "alternating",
        about: "big mazes, each followed by a small one or a variant that stale state would spoil",
        weight: 8,
        make: Workshop::alternating,
    },
    Family {
        name: "uniform",
        about: "uniformly random squares, kept if fair",
        weight: 5,
        make: |shop, _| shop.uniform(),
    },
];

pub fn kinds() -> Vec<Kind> {
    FAMILIES
        .iter()
        .map(|&Family { name, about, .. }| Kind { name, about })
        .collect()
}

pub fn mazes(request: &Request) -> Vec<NamedMaze> {
    let mut shop = Workshop::new(request);
    let Some(family) = request.kind.and_then(|kind| FAMILIES.get(kind)) else {
        let weights = FAMILIES.map(|family| family.weight);
        for position in 0..MAX_MAZES {
            let family = &FAMILIES[shop.random.weighted(&weights)];
            let anywhere = shop.random.index(1 << 20);
            let maze = (family.make)(&mut shop, anywhere);
            let odd = shop.random.chance(10);
            let name = if odd {
                names::odd(&mut shop.random)
            } else {
                names::plain(position)
            };
            shop.made.push(NamedMaze { name, maze });
        }
        return shop.made;
    };
    let count = match family.name {
        "lengths" => PER_KIND.max(shop.longest() / 2).min(MAX_MAZES),
        _ => PER_KIND,
    };
    for position in 0..count {
        let maze = (family.make)(&mut shop, position);
        let name = match (family.name, names::AWKWARD.get(position)) {
            ("extremes", Some(&name)) => name.to_owned(),
            ("extremes", None) => names::odd(&mut shop.random),
            _ => names::plain(position),
        };
        shop.made.push(NamedMaze { name, maze });
    }
    shop.made
}

pub fn mazes_with_length(request: &Request, moves: u32) -> Result<Vec<NamedMaze>, String> {
    let moves = moves as usize;
    let of_length = ROUTES.iter().filter(|stored| stored.moves == moves);
    let Some(needed) = of_length
        .map(|stored| longer_side(stored.maze.board()))
        .min()
    else {
        let longest = ROUTES.last().map_or(0, |stored| stored.moves);
        return Err(format!(
            "cannot plant a route of length {moves}: ask for an even length from 2 to {longest}"
        ));
    };
    let mut shop = Workshop::with_side(request, side_for(request.size).max(needed));
    let named = |position| NamedMaze {
        name: names::plain(position),
        maze: shop.of_length(moves),
    };
    Ok((0..PER_KIND).map(named).collect())
}

/// From 2 to [`MAX_SIDE`].
fn side_for(size: u32) -> u8 {
    2 + ((size.min(MAX_SIZE) * u32::from(MAX_SIDE - 2) + MAX_SIZE / 2) / MAX_SIZE) as u8
}

struct Workshop {
    random: Random,
    /// The most rows and columns.
    side: u8,
    /// The stored routes that fit. Never empty, as the shortest fits the smallest side.
    routes: Vec<&'static Stored>,
    made: Vec<NamedMaze>,
}

impl Workshop {
    fn new(request: &Request) -> Self {
        Self::with_side(request, side_for(request.size))
    }

    fn with_side(request: &Request, side: u8) -> Self {
        Self {
            random: Random::new(request.seed, request.index),
            side,
            routes: fitting(&ROUTES, side),
            made: Vec::with_capacity(MAX_MAZES),
        }
    }

    fn longest(&self) -> usize {
        self.routes[self.routes.len() - 1].moves
    }

    fn roomy_board(&mut self) -> Board {
        let mut side = || {
            self.random
                .between(2, self.side)
                .max(self.random.between(2, self.side))
        };
        Board::new(side(), side())
    }

    fn any_board(&mut self, side: u8) -> Board {
        Board::new(self.random.between(1, side), self.random.between(1, side))
    }

    fn on_roomy_board(&mut self, make: fn(&mut Self, Board) -> Maze) -> Maze {
        let board = self.roomy_board();
        make(self, board)
    }

    /// A bare route of `moves` moves, or fewer if that proves hard. Only 1×1 has none.
    fn route(&mut self, board: Board, mut moves: usize, wilds: usize) -> FairMaze {
        if board.area() == 1 {
            let maze = random_blank(&mut self.random, board);
            return FairMaze::check(maze).expect("one square has no route");
        }
        if board.rows == 1 || board.columns == 1 {
            moves = 2;
        }
        // Ends because a route of two moves is always planted at the first attempt.
        loop {
            if let Some(fair) = (0..2).find_map(|_| plant(&mut self.random, board, moves, wilds)) {
                return fair;
            }
            moves = (moves * 7 / 16 * 2).max(2);
        }
    }

    fn any_route(&mut self, board: Board) -> FairMaze {
        let most = (board.area() as usize / 4 + 1).min(20);
        let moves = 2 + 2 * self.random.index(most);
        let wilds = self.random.index(3);
        self.route(board, moves, wilds)
    }

    fn planted(&mut self, board: Board) -> Maze {
        let fair = self.any_route(board);
        decorate(&mut self.random, fair)
    }

    fn crossing(&mut self, board: Board) -> Maze {
        // Small boards leave a random walk little room, so they borrow from the stored routes.
        if board.area() < 25 || self.random.chance(25) {
            let short = self.routes.partition_point(|stored| stored.moves <= 60);
            let stored = self.random.pick(&self.routes[short / 8..short]);
            return self.disguised(&stored.maze);
        }
        let moves = 12 + 2 * self.random.index(board.area() as usize / 6);
        let fair = self.route(board, moves, moves / 5);
        decorate(&mut self.random, fair)
    }

    fn near_miss(&mut self, board: Board) -> Maze {
        let whole = self.any_route(board).into_maze();
        let fair = broken(&mut self.random, &whole);
        decorate(&mut self.random, fair)
    }

    fn either(&mut self, board: Board) -> Maze {
        if self.random.chance(70) {
            self.planted(board)
        } else {
            self.near_miss(board)
        }
    }

    fn small(&mut self) -> Maze {
        let board = self.any_board(self.side.min(4));
        self.either(board)
    }

    /// A fair maze turned, renamed, set on a board that may be larger, and given new dead ends.
    fn disguised(&mut self, maze: &Maze) -> Maze {
        let random = &mut self.random;
        let turned = transformed(maze, random.pick(&Symmetry::ALL), random.pick(&Die::ALL));
        let (inner, start) = (turned.board(), turned.start());
        let mut widened = |length: u8, at: u8| {
            let extra = random.between(0, self.side - length);
            (length + extra, at + random.between(0, extra))
        };
        let (rows, row) = widened(inner.rows, start.row);
        let (columns, column) = widened(inner.columns, start.column);
        let placed = moved(&turned, Board::new(rows, columns), Square::new(row, column));
        decorate(
            random,
            FairMaze::check(placed).expect("stored mazes are fair"),
        )
    }

    /// `moves` is that of one of [`Self::routes`].
    fn of_length(&mut self, moves: usize) -> Maze {
        let board = self.roomy_board();
        if moves <= board.area() as usize / 2
            && let Some(fair) =
                (0..4).find_map(|_| plant(&mut self.random, board, moves, moves / 8))
        {
            return decorate(&mut self.random, fair);
        }
        let first = self.routes.partition_point(|stored| stored.moves < moves);
        let end = self.routes.partition_point(|stored| stored.moves <= moves);
        let stored = self.random.pick(&self.routes[first..end]);
        self.disguised(&stored.maze)
    }

    fn next_length(&mut self, position: usize) -> Maze {
        let wanted = 2 + 2 * (position % (self.longest() / 2));
        // On a small board a length may be missing; the next one stands in.
        let known = self.routes.partition_point(|stored| stored.moves < wanted);
        self.of_length(self.routes[known].moves)
    }

    fn long(&mut self) -> Maze {
        let count = self.routes.len();
        let stored = self.random.pick(&self.routes[count - count.div_ceil(8)..]);
        self.disguised(&stored.maze)
    }

    fn crowded(&mut self) -> Maze {
        match fitting(&CROWDED, self.side)[..] {
            [] => self.long(),
            ref stored => {
                // They are sorted by size, and the largest are the point.
                let stored = self.random.pick(&stored[stored.len().saturating_sub(4)..]);
                self.disguised(&stored.maze)
            }
        }
    }

    fn next_shape(&mut self, position: usize) -> Maze {
        let side = usize::from(self.side);
        self.either(Board::new(
            (position / side % side) as u8 + 1,
            (position % side) as u8 + 1,
        ))
    }

    fn next_roll(&mut self, position: usize) -> Maze {
        let (die, direction) = (Die::ALL[position / 4 % 24], Direction::ALL[position % 4]);
        let side = self.side.min(5);
        let fair = self.route(Board::new(side, side), 8.min(2 * usize::from(side)), 1);
        let maze = decorate(&mut self.random, fair);
        let route = maze.shortest_route().expect("a route was planted");
        let opens_right = |symmetry: &Symmetry| {
            let image = |at: usize| symmetry.square(maze.board(), route[at]);
            heading(image(0), image(1)) == direction
        };
        let symmetry = Symmetry::ALL.into_iter().find(opens_right);
        transformed(&maze, symmetry.expect("some turn gives any direction"), die)
    }

    fn extreme(&mut self, position: usize) -> Maze {
        let side = self.side;
        let shapes = [(1, 1), (1, 2), (2, 1), (1, side), (side, 1), (side, side)];
        let (rows, columns) = shapes[position % shapes.len()];
        let board = Board::new(rows, columns);
        let corner = Square::new(
            self.random.pick(&[1, rows]),
            self.random.pick(&[1, columns]),
        );
        let mut maze = blank(board, corner, self.random.pick(&Die::ALL));
        let tile = match position / shapes.len() % 5 {
            0 => Tile::Wild,
            1 => Tile::Empty,
            2 => Tile::Number(maze.die().top()),
            _ => return self.cornered(board),
        };
        board
            .squares()
            .for_each(|square| maze.set_tile(square, tile));
        if FairMaze::check(maze.clone()).is_none() {
            maze.set_tile(corner, Tile::Empty);
        }
        maze
    }

    /// A planted maze that starts in a corner, on a wild tile where that is fair.
    fn cornered(&mut self, board: Board) -> Maze {
        let is_corner = |at: Square| {
            [1, board.rows].contains(&at.row) && [1, board.columns].contains(&at.column)
        };
        let mut fair = self.any_route(board);
        for _ in 0..8 {
            if !is_corner(fair.maze().start()) {
                fair = self.any_route(board);
            }
        }
        let mut wild_start = fair.maze().clone();
        wild_start.set_tile(wild_start.start(), Tile::Wild);
        decorate(
            &mut self.random,
            FairMaze::check(wild_start).unwrap_or(fair),
        )
    }

    fn alternating(&mut self, position: usize) -> Maze {
        let Some(previous) = self.made.last().filter(|_| position % 2 == 1) else {
            return self.either(Board::new(self.side, self.side));
        };
        let (previous, random) = (&previous.maze, &mut self.random);
        let (board, start) = (previous.board(), previous.start());
        let variant = match random.below(8) {
            // Squares left over from the maze before would complete the route that this cuts.
            0..4 => {
                let rows = random.between(start.row, board.rows.min(start.row + 2));
                let columns = random.between(start.column, board.columns.min(start.column + 2));
                cropped(previous, 1..=rows, 1..=columns)
            }
            4 => Some(with_die(previous, random.pick(&Die::ALL))),
            5 => Some(previous.clone()),
            _ => None,
        };
        variant
            .and_then(FairMaze::check)
            .map_or_else(|| self.small(), FairMaze::into_maze)
    }

    fn uniform(&mut self) -> Maze {
        loop {
            let board = self.any_board(self.side);
            let random = &mut self.random;
            let mut maze = blank(board, random_square(random, board), random.pick(&Die::ALL));
            for square in board.squares() {
                let tile = match random.between(0, 7) {
                    0 => Tile::Empty,
                    7 => Tile::Wild,
                    number => Tile::Number(number),
                };
                maze.set_tile(square, tile);
            }
            if let Some(fair) = FairMaze::check(maze) {
                return fair.into_maze();
            }
        }
    }
}
