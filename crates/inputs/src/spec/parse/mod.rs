//! Parses a spec's text into its [`Syntax`], in one pass.

mod cursor;
mod directive;
mod expression;
mod field;
mod graph;
mod hidden;
mod join;
mod names;
mod passes;
mod pattern;
mod repeat;
mod rules;
mod statement;
mod text_comparison;
mod total;

use super::error::{ParseResult, Span, error_at, nearest};
use super::estimator::Estimator;
use super::expr::Expr;
use super::interval::Interval;
use super::syntax::{Block, BlockId, FieldId, LoopId, Node, ROOT, RegisterId, Role, Syntax, Term};
use super::{limits, lists};

/// A range that narrows the fields of one name.
#[derive(Debug, Clone)]
pub struct Narrowing {
    pub name: Span,
    pub range: Span,
}

/// A condition that is added to a spec, at the end of some of its blocks.
#[derive(Debug, Clone)]
pub struct Addition {
    pub condition: Span,
    pub blocks: Vec<BlockId>,
}

/// What restricts a spec beyond its own text.
#[derive(Debug, Clone, Default)]
pub struct Restrictions {
    pub narrowings: Vec<Narrowing>,
    pub additions: Vec<Addition>,
}

/// A name from `let` or `var`.
struct Alias {
    name: String,
    block: BlockId,
    meaning: Term,
    is_variable: bool,
}

/// A `prev` whose first argument is read at the end of its loop, when all its names are known.
struct PendingCarry {
    over: LoopId,
    register: RegisterId,
    argument: Span,
    decimals: u32,
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    /// Where the spec, or the narrowing being read, ends.
    end: usize,
    syntax: Syntax,
    narrowings: &'a [Narrowing],
    additions: &'a [Addition],
    /// The current block, which receives new nodes and is the scope for names.
    block: BlockId,
    /// For each node of each block, the number of fields declared by the end of that node.
    fields_after: Vec<Vec<FieldId>>,
    aliases: Vec<Alias>,
    /// The current depth of nested parentheses.
    depth: usize,
    /// While a total such as `sum(…)` is being read, this collects the blocks that declare its
    /// names.
    totalled: Option<Vec<BlockId>>,
    /// `terms` and `comparisons` are collected for the assert that is being read.
    terms: Vec<Term>,
    comparisons: Vec<(Expr, Term)>,
    /// A field that nothing may follow on its line, and why.
    line_closer: Option<(Span, &'static str)>,
    has_read_to_end: bool,
    pending_carries: Vec<PendingCarry>,
    is_in_assert: bool,
}

/// The spec is the first `own_length` bytes of `text`.
pub fn parse(text: &str, own_length: usize, restrictions: &Restrictions) -> ParseResult<Syntax> {
    if text.len() > limits::SPEC_BYTES {
        let cause = format!(
            "the spec is longer than the limit of {} KiB",
            limits::SPEC_BYTES >> 10
        );
        return error_at(
            0..0,
            cause,
            "a spec describes an input; is this the input itself?",
        );
    }
    let mut parser = Parser {
        text,
        at: 0,
        end: own_length,
        syntax: Syntax {
            text: text.to_owned(),
            blocks: vec![Block::default()],
            ..Syntax::default()
        },
        narrowings: &restrictions.narrowings,
        additions: &restrictions.additions,
        block: ROOT,
        fields_after: vec![Vec::new()],
        aliases: Vec::new(),
        depth: 0,
        totalled: None,
        terms: Vec::new(),
        comparisons: Vec::new(),
        line_closer: None,
        has_read_to_end: false,
        pending_carries: Vec::new(),
        is_in_assert: false,
    };
    parser.statements()?;
    if parser.sees("}") {
        return error_at(
            parser.next_span(),
            "this `}` closes nothing",
            "remove it, or add a `{` before it",
        );
    }
    if !parser.has_input(ROOT) {
        return error_at(
            0..0,
            "the spec describes no input",
            "write a line such as `n: 1..100; a[n]: 1..1e9`",
        );
    }
    parser.added_asserts()?;
    parser.check_narrowed_names()?;
    lists::check(&parser.syntax)?;
    let named = parser.aliases.into_iter().filter(|one| !one.is_variable);
    parser.syntax.definitions = named.map(|one| (one.name, one.meaning)).collect();
    Ok(parser.syntax)
}

impl Parser<'_> {
    fn push(&mut self, node: Node) {
        self.push_to(self.block, node);
    }

    fn push_to(&mut self, block: BlockId, node: Node) {
        self.syntax.blocks[block].nodes.push(node);
        self.fields_after[block].push(self.syntax.fields.len());
    }

    fn open_block(&mut self) -> ParseResult<BlockId> {
        if self.syntax.outwards(self.block).count() > limits::DEPTH {
            let cause = limits::exceeded("this is nested", limits::DEPTH, "deep");
            return error_at(self.next_span(), cause, "write the parts one after another");
        }
        self.check_room(self.syntax.blocks.len(), "arrays and pairs of braces")?;
        self.syntax.blocks.push(Block {
            parent: Some(self.block),
            ..Block::default()
        });
        self.fields_after.push(Vec::new());
        self.block = self.syntax.blocks.len() - 1;
        Ok(self.block)
    }

    fn close_block(&mut self) {
        self.block = self.syntax.blocks[self.block].parent.unwrap_or(ROOT);
    }

    fn check_room(&mut self, used: usize, what: &str) -> ParseResult<()> {
        if used < limits::FIELDS {
            return Ok(());
        }
        let cause = limits::exceeded("the spec has", limits::FIELDS, what);
        error_at(
            self.next_span(),
            cause,
            "describe repeated parts once, with an array or a `repeat`",
        )
    }

    fn has_input(&self, block: BlockId) -> bool {
        let nodes = &self.syntax.blocks[block].nodes;
        nodes.iter().any(|node| match node {
            Node::Field(id) => !self.syntax.fields[*id].is_hidden,
            _ => !matches!(node, Node::Assert(_) | Node::Feed(..)),
        })
    }

    fn hull(&self, expr: &Expr) -> Interval {
        Estimator::without_input(&self.syntax).of(expr)
    }

    /// Whether every input reaches the current block.
    fn is_certain(&self) -> bool {
        self.syntax.runs(self.block, ROOT).low > 0
    }

    fn check_narrowed_names(&self) -> ParseResult<()> {
        let fields = self.syntax.fields.iter();
        let settable = fields.filter(|field| matches!(field.role, Role::Number | Role::Text(_)));
        let mut names: Vec<&str> = Vec::new();
        for field in settable {
            if !names.contains(&field.name.as_str()) {
                names.push(&field.name);
            }
        }
        for narrowing in self.narrowings {
            let name = &self.text[narrowing.name.clone()];
            if !names.contains(&name) {
                let help = match nearest(name, names.iter().copied()) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None if names.is_empty() => "the spec has only fixed text".into(),
                    None => format!("the ranges are those of {}", names.join(", ")),
                };
                return error_at(
                    narrowing.name.clone(),
                    format!("the spec has no range called `{name}`"),
                    help,
                );
            }
        }
        Ok(())
    }
}
