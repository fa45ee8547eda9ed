//! Draws figures as one self-contained SVG image.

use tumble_inputs::Highlight;
use tumble_solver::{Die, Square};

use super::{Figure, View};
use crate::symmetry::heading;

const CELL: usize = 48;
const BOARD_LEFT: usize = 48;
const BOARD_TOP: usize = 64;
const DIE_WIDTH: usize = 150;
const DIE_HEIGHT: usize = 140;
const TEXT_LINE: usize = 20;
const GAP: usize = 12;

/// Lays the figures out in a grid. Each has a white background, so it is legible on any page.
pub fn document(figures: &[Figure]) -> String {
    if figures.is_empty() {
        return String::new();
    }
    let cards: Vec<Card> = figures.iter().map(Figure::card).collect();
    let per_row = cards.len().isqrt();
    let pitch = cards.iter().map(|card| card.width).max().unwrap_or(0) + GAP;
    let (mut body, mut top) = (String::new(), GAP);
    for row in cards.chunks(per_row) {
        for (at, card) in row.iter().enumerate() {
            let (left, width, height) = (GAP + at * pitch, pitch - GAP, card.height);
            body += &format!(
                "<g transform=\"translate({left} {top})\">\n\
                 <rect width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"#fff\" stroke=\"#c5cad1\"/>\n\
                 {}</g>\n",
                card.content
            );
        }
        top += row.iter().map(|card| card.height).max().unwrap_or(0) + GAP;
    }
    let width = GAP + per_row * pitch;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{top}\" \
         viewBox=\"0 0 {width} {top}\" font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\">\n\
         {body}</svg>\n"
    )
}

#[derive(Default)]
struct Card {
    width: usize,
    height: usize,
    content: String,
}

impl Card {
    fn text(
        &mut self,
        (x, y): (usize, usize),
        size: usize,
        highlight: Highlight,
        anchor: &str,
        text: &str,
    ) {
        let text = text
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;");
        self.content += &format!(
            "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" text-anchor=\"{anchor}\" fill=\"{}\">{text}</text>\n",
            colour(highlight)
        );
    }

    fn centred(
        &mut self,
        (x, y): (usize, usize),
        size: usize,
        highlight: Highlight,
        text: impl ToString,
    ) {
        self.text(
            (x, y + size * 7 / 20),
            size,
            highlight,
            "middle",
            &text.to_string(),
        );
    }

    /// Draws a line of text at the card's left edge, and widens the card to fit it.
    fn caption(&mut self, y: usize, size: usize, highlight: Highlight, text: &str) {
        self.width = self.width.max(32 + text.chars().count() * size * 61 / 100);
        self.text((16, y), size, highlight, "start", text);
    }

    fn tile(&mut self, (x, y): (usize, usize), highlight: Highlight) {
        let side = CELL - 12;
        let outline = match highlight {
            Highlight::Start | Highlight::Target => {
                format!("stroke=\"{}\" stroke-width=\"2\"", colour(highlight))
            }
            Highlight::Faint => "stroke=\"#e3e6ea\"".to_owned(),
            _ => "stroke=\"#c5cad1\"".to_owned(),
        };
        self.content += &format!(
            "<rect x=\"{}\" y=\"{}\" width=\"{side}\" height=\"{side}\" rx=\"5\" fill=\"{}\" {outline}/>\n",
            x - side / 2,
            y - side / 2,
            tint(highlight)
        );
    }

    /// Marks where rows or columns are left out.
    fn cut(&mut self, (x, y): (usize, usize), (to_x, to_y): (usize, usize)) {
        self.content += &format!(
            "<path d=\"M{x} {y}L{to_x} {to_y}\" stroke=\"{}\" stroke-dasharray=\"3 4\"/>\n",
            colour(Highlight::Faint)
        );
    }

    /// Draws the die from above, with the number of each side face beside it.
    fn die(&mut self, (x, y): (usize, usize), name: &str, highlight: Highlight, die: Die) {
        let [top, _, left, right, front, back] = die.faces();
        self.centred((x, y - 56), 13, highlight, name);
        self.tile((x, y), highlight);
        for (across, down) in pips(top) {
            self.content += &format!(
                "<circle cx=\"{}\" cy=\"{}\" r=\"3.5\" fill=\"{}\"/>\n",
                x - 9 + across * 9,
                y - 9 + down * 9,
                colour(Highlight::Plain)
            );
        }
        self.centred((x, y - 31), 15, Highlight::Plain, back);
        self.centred((x - 30, y), 15, Highlight::Plain, left);
        self.centred((x + 30, y), 15, Highlight::Plain, right);
        self.centred((x, y + 31), 15, Highlight::Plain, front);
        self.centred((x, y + 47), 11, Highlight::Faint, "front");
    }
}

impl Figure {
    fn card(&self) -> Card {
        let view = self.view();
        let right = BOARD_LEFT + view.columns.len() * CELL;
        let bottom = BOARD_TOP + view.rows.len() * CELL;
        let mut card = Card {
            width: right + DIE_WIDTH,
            ..Card::default()
        };
        card.caption(28, 15, Highlight::Plain, &self.title);
        draw_axes(&mut card, &view, right, bottom);
        self.draw_board(&mut card, &view);
        for (at, &(name, highlight, die)) in self.dice.iter().enumerate() {
            let place = (right + DIE_WIDTH / 2, BOARD_TOP + 50 + at * DIE_HEIGHT);
            card.die(place, name, highlight, die);
        }
        let mut y = bottom.max(BOARD_TOP + self.dice.len() * DIE_HEIGHT - 30) + TEXT_LINE + 4;
        let room = (card.width - 32) * 100 / (16 * 61) - "moves: ".len();
        for (at, moves) in self.move_list(room).iter().enumerate() {
            let heading = if at == 0 { "moves: " } else { "" };
            card.caption(y, 16, Highlight::Route, &format!("{heading}{moves}"));
            y += TEXT_LINE;
        }
        card.height = y - 4;
        card
    }

    fn draw_board(&self, card: &mut Card, view: &View) {
        for &row in &view.rows {
            for &column in &view.columns {
                let square = Square::new(row, column);
                card.tile(centre(view, square), self.highlight(square));
                if let Some(label) = self.label(square) {
                    let label = if label == '*' { '★' } else { label };
                    card.centred(centre(view, square), 18, Highlight::Plain, label);
                }
            }
        }
        let steps = self.steps(view);
        for &(from, to) in &steps {
            let ((x, y), (to_x, to_y)) = (centre(view, from), centre(view, to));
            // Where the route goes both ways, each arrow keeps to its own side.
            let lane = if steps.contains(&(to, from)) { 8 } else { 0 };
            card.content += &format!(
                "<path d=\"M{lane} -11l6 11h-4v11h-4v-11h-4z\" fill=\"{}\" \
                 transform=\"translate({} {}) rotate({})\"/>\n",
                colour(Highlight::Route),
                x.midpoint(to_x),
                y.midpoint(to_y),
                heading(from, to) as usize * 90
            );
        }
    }
}

fn draw_axes(card: &mut Card, view: &View, right: usize, bottom: usize) {
    for (at, &row) in view.rows.iter().enumerate() {
        let top = BOARD_TOP + at * CELL;
        card.centred((BOARD_LEFT - 16, top + CELL / 2), 12, Highlight::Faint, row);
        if at > 0 && row - view.rows[at - 1] > 1 {
            card.cut((BOARD_LEFT - 28, top), (right, top));
        }
    }
    for (at, &column) in view.columns.iter().enumerate() {
        let left = BOARD_LEFT + at * CELL;
        card.centred(
            (left + CELL / 2, BOARD_TOP - 8),
            12,
            Highlight::Faint,
            column,
        );
        if at > 0 && column - view.columns[at - 1] > 1 {
            card.cut((left, BOARD_TOP - 16), (left, bottom));
        }
    }
}

fn centre(view: &View, square: Square) -> (usize, usize) {
    let middle = |lines: &[u8], line| lines.partition_point(|&at| at < line) * CELL + CELL / 2;
    (
        BOARD_LEFT + middle(&view.columns, square.column),
        BOARD_TOP + middle(&view.rows, square.row),
    )
}

/// Returns the positions of a face's pips on a 3×3 grid.
fn pips(face: u8) -> impl Iterator<Item = (usize, usize)> {
    let pairs = [(0, 2), (2, 0), (0, 0), (2, 2), (0, 1), (2, 1)];
    let middle = (face % 2 == 1).then_some((1, 1));
    pairs
        .into_iter()
        .take(usize::from(face / 2 * 2))
        .chain(middle)
}

fn colour(highlight: Highlight) -> &'static str {
    match highlight {
        Highlight::Plain => "#1f2328",
        Highlight::Faint => "#6e7781",
        Highlight::Start => "#1a7f37",
        Highlight::Target => "#bc4c00",
        Highlight::Route | Highlight::Mistake => "#0969da",
    }
}

fn tint(highlight: Highlight) -> &'static str {
    match highlight {
        Highlight::Plain => "#f0f2f4",
        Highlight::Faint => "#fff",
        Highlight::Start => "#c9f5d4",
        Highlight::Target => "#ffe2c2",
        Highlight::Route | Highlight::Mistake => "#d6ecff",
    }
}
