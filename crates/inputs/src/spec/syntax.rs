//! A parsed spec, with its names resolved.
//!
//! There are few constructs. An array is a loop that stays on its line, and a tree is a loop over
//! edges. `sum(x)` is a register, which a [`Node::Feed`] in the loop updates.

use super::error::{Span, escaped, shortened};
use super::expr::Expr;
use super::interval::Interval;
use super::number::Notation;
use super::pattern::Pattern;

pub use super::ids::{BlockId, FieldId, LoopId, RegisterId};

pub const ROOT: BlockId = 0;

#[derive(Debug, Default)]
pub struct Syntax {
    /// The spec, then a line for each range or condition that restricts it.
    pub text: String,
    pub blocks: Vec<Block>,
    pub fields: Vec<Field>,
    pub loops: Vec<Loop>,
    pub registers: Vec<Register>,
    pub asserts: Vec<Assert>,
    /// The names that `let` gives.
    pub definitions: Vec<(String, Term)>,
    /// Whether some `either` has branches that their first words do not tell apart.
    pub is_ambiguous: bool,
}

#[derive(Debug, Default)]
pub struct Block {
    pub nodes: Vec<Node>,
    pub parent: Option<BlockId>,
    /// The loop whose body this is. Without one it is the root or a branch.
    pub owner: Option<LoopId>,
    /// The totals that start afresh with each run of the block.
    pub resets: Vec<RegisterId>,
}

#[derive(Debug)]
pub enum Node {
    Field(FieldId),
    Literal(String),
    /// Fixed text that the next item follows with no blank.
    Prefix(String),
    EndLine,
    Loop(LoopId),
    Choice(Choice),
    /// A position in [`Syntax::asserts`].
    Assert(usize),
    Feed(RegisterId, Expr),
}

#[derive(Debug)]
pub struct Choice {
    pub branches: Vec<BlockId>,
    pub by: Chooser,
    pub span: Span,
}

#[derive(Debug)]
pub enum Chooser {
    /// Each branch starts with a word of its own.
    FirstWord(Vec<String>),
    /// The branches have to be tried.
    Trial,
    /// The first branch is taken if this holds, and otherwise the second.
    Condition(Expr),
}

#[derive(Debug)]
pub struct Assert {
    pub condition: Expr,
    pub span: Span,
    pub block: BlockId,
    /// The names and calls in it, whose values explain a failure.
    pub terms: Vec<Term>,
    /// Each of its comparisons, with the side that is not a constant.
    pub comparisons: Vec<(Expr, Term)>,
}

/// An expression with its text.
#[derive(Debug, Clone)]
pub struct Term {
    pub expr: Expr,
    /// The value is scaled by ten to this power.
    pub decimals: u32,
    pub span: Span,
}

#[derive(Debug)]
pub struct Field {
    /// The name is empty for the count of a loop that the input does not state.
    pub name: String,
    pub span: Span,
    pub block: BlockId,
    pub role: Role,
    /// For a text, this is the range of its length.
    pub range: Range,
    /// An interval that contains every value that the field can have.
    pub hull: Interval,
    pub rules: Rules,
    /// The loop over which its values are kept, for its rules or for indexing.
    pub kept_over: Option<LoopId>,
    /// Whether the input leaves this number out.
    pub is_hidden: bool,
    /// Whether the next item follows with no blank.
    pub is_joined: bool,
}

#[derive(Debug)]
pub enum Role {
    Number,
    Vertex,
    Text(Box<Text>),
    /// A loop's index, which is not in the input.
    Index,
    /// The number of passes of a loop that runs until a terminator, which is not in the input
    /// either.
    Count,
}

#[derive(Debug)]
pub struct Text {
    pub pattern: Pattern,
    pub is_line: bool,
    pub is_balanced: bool,
}

/// The values that a field may take.
#[derive(Debug, Clone)]
pub struct Range {
    /// The lower and upper bound of each alternative.
    pub pieces: Vec<[Expr; 2]>,
    pub step: i64,
    /// Further bounds that come from narrowing, each with the span of its text.
    pub clips: Vec<([Expr; 2], Span)>,
    pub decimals: u32,
    pub notation: Notation,
    pub span: Span,
    /// The text of the first and the last bound.
    pub end_spans: [Span; 2],
}

/// What holds among all the values that a field takes in a loop.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Rules {
    pub distinct: bool,
    pub sorted: bool,
    pub descending: bool,
    pub symmetric: bool,
    pub diagonal: Option<i64>,
}

#[derive(Debug)]
pub struct Loop {
    pub body: BlockId,
    pub span: Span,
    pub count: Expr,
    pub count_hull: Interval,
    /// The number of the first pass.
    pub first: Expr,
    pub index: Option<FieldId>,
    /// If the input does not state the count, this holds the hidden field for it and what ends the
    /// loop.
    pub until: Option<(FieldId, Until)>,
    pub is_inline: bool,
    /// Whether the loop is written with square brackets.
    pub is_array: bool,
    pub is_distinct: bool,
    /// The fields that tell distinct passes apart. If there are none, their whole text does.
    pub key: Vec<FieldId>,
    pub carries: Vec<Carry>,
    pub graph: Option<Graph>,
    /// The fields in the loop, including its index.
    pub fields: std::ops::Range<FieldId>,
    /// The fields whose [`Field::kept_over`] this is.
    pub kept: Vec<FieldId>,
}

/// A register that holds a value from the previous pass of a loop.
#[derive(Debug)]
pub struct Carry {
    pub register: RegisterId,
    /// Its value in the first pass.
    pub first: i128,
    /// This is evaluated on what a pass leaves behind, for the next one.
    pub next: Expr,
}

#[derive(Debug)]
pub enum Until {
    Sentinel(String),
    LineEnd,
    InputEnd,
}

#[derive(Debug)]
pub struct Graph {
    pub vertices: Expr,
    /// The number of the first vertex.
    pub origin: i64,
    pub ends: [FieldId; 2],
    pub shape: GraphShape,
}

#[derive(Debug, Default, Clone, Copy)]
pub struct GraphShape {
    pub tree: bool,
    /// Each edge leads from parent to child, under the first vertex.
    pub rooted: bool,
    pub simple: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    pub bipartite: bool,
}

/// A total over a loop, a `var` or a [`Carry`].
#[derive(Debug)]
pub struct Register {
    pub fold: Fold,
    pub hull: Interval,
    /// The register's value is final once the fields before this one have been read.
    pub settled_at: FieldId,
    /// The blocks that update a total, each with the value that it contributes. A `var` has none.
    pub feeds: Vec<(BlockId, Expr)>,
    /// The total covers one run of this block.
    pub over: BlockId,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Min,
    Max,
    Latest,
    /// The register is set only at the start of a pass.
    Previous,
}

impl Range {
    pub fn between(low: Expr, high: Expr, span: Span) -> Self {
        let end_spans = [span.clone(), span.clone()];
        Self {
            pieces: vec![[low, high]],
            step: 1,
            clips: Vec::new(),
            decimals: 0,
            notation: Notation::Plain,
            span,
            end_spans,
        }
    }

    pub fn bounds(&self) -> impl Iterator<Item = &Expr> {
        self.pieces
            .iter()
            .chain(self.clips.iter().map(|(clip, _)| clip))
            .flatten()
    }
}

impl Rules {
    pub fn any(&self) -> bool {
        *self != Self::default()
    }
}

impl Field {
    pub fn text(&self) -> Option<&Text> {
        match &self.role {
            Role::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl Loop {
    /// Returns the fields that tell the passes apart, if they must be distinct.
    pub fn distinguishing(&self) -> Vec<FieldId> {
        let counts = |id: &FieldId| match self.key.is_empty() {
            true => Some(*id) != self.index,
            false => self.key.contains(id),
        };
        self.fields.clone().filter(counts).collect()
    }
}

impl Syntax {
    /// Returns a piece of the spec, escaped and shortened for a message.
    pub fn quote(&self, span: &Span) -> String {
        shortened(&escaped(self.text[span.clone()].trim()), 80)
    }

    /// Yields `block`, and then each block that encloses it.
    pub fn outwards(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(block), |&block| self.blocks[block].parent)
    }

    pub fn encloses(&self, outer: BlockId, inner: BlockId) -> bool {
        self.outwards(inner).any(|block| block == outer)
    }

    /// Yields the loops around `block`, with the innermost first.
    pub fn loops_around(&self, block: BlockId) -> impl Iterator<Item = LoopId> {
        self.outwards(block)
            .filter_map(|block| self.blocks[block].owner)
    }

    pub fn owner(&self, block: BlockId) -> Option<&Loop> {
        self.blocks[block].owner.map(|id| &self.loops[id])
    }

    pub fn parent_of(&self, repeat: &Loop) -> BlockId {
        self.blocks[repeat.body].parent.unwrap_or(ROOT)
    }

    /// How often `inner` runs in one run of `outer`.
    pub fn runs(&self, inner: BlockId, outer: BlockId) -> Interval {
        let between = self.outwards(inner).take_while(|&block| block != outer);
        between.fold(Interval::point(1), |runs, block| {
            runs.times(
                self.owner(block)
                    .map_or(Interval::MAYBE, |owner| owner.count_hull),
            )
        })
    }
}
