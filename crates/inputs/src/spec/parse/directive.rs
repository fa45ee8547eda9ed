//! Parses directives, the statements that describe no input: `assert`, `let`, `var` and
//! assignments.

use super::{Alias, Parser};
use crate::spec::error::{ParseResult, error_at};
use crate::spec::expr::Expr;
use crate::spec::interval::Interval;
use crate::spec::syntax::{Assert, Fold, Node, Register, Term};

impl Parser<'_> {
    pub fn assert(&mut self) -> ParseResult<()> {
        self.word();
        self.asserted_condition()
    }

    /// Reads the conditions that were added to the block that ends here.
    pub fn added_asserts(&mut self) -> ParseResult<()> {
        let (at, end, block) = (self.at, self.end, self.block);
        for addition in (self.additions.iter()).filter(|one| one.blocks.contains(&block)) {
            (self.at, self.end) = (addition.condition.start, addition.condition.end);
            self.asserted_condition()?;
            if self.start() < self.end {
                return self.expected("the end of the assert", "join conditions with `and`");
            }
        }
        (self.at, self.end) = (at, end);
        Ok(())
    }

    fn asserted_condition(&mut self) -> ParseResult<()> {
        self.check_room(self.syntax.asserts.len(), "asserts")?;
        self.terms.clear();
        self.comparisons.clear();
        self.is_in_assert = true;
        let Term {
            expr: condition,
            span,
            ..
        } = self.condition()?;
        self.is_in_assert = false;
        let condition = self.over_all_pairs(condition, &span)?;
        if self.sees(",") {
            return self.expected("the end of the assert", "join conditions with `and`");
        }
        if self.hull(&condition).high == 0 && self.is_certain() {
            return error_at(
                span,
                "this can never hold",
                "compare it with the ranges of its fields",
            );
        }

        // The assert is moved to just after the last value that it needs. A failure then points at
        // the right line of input, and the generator wastes no work.
        let settled = condition
            .registers()
            .map(|id| self.syntax.registers[id].settled_at);
        let needed = condition
            .fields()
            .map(|id| id + 1)
            .chain(settled)
            .max()
            .unwrap_or(0);
        let (nodes, ends) = (
            &mut self.syntax.blocks[self.block].nodes,
            &mut self.fields_after[self.block],
        );
        let mut place = ends
            .iter()
            .position(|&end| end >= needed)
            .map_or(nodes.len(), |at| at + 1);
        while matches!(nodes.get(place), Some(Node::Assert(_))) {
            place += 1;
        }
        nodes.insert(place, Node::Assert(self.syntax.asserts.len()));
        ends.insert(place, place.checked_sub(1).map_or(0, |before| ends[before]));
        self.syntax.asserts.push(Assert {
            condition,
            span,
            block: self.block,
            terms: std::mem::take(&mut self.terms),
            comparisons: std::mem::take(&mut self.comparisons),
        });
        Ok(())
    }

    pub fn definition(&mut self, keyword: &str) -> ParseResult<()> {
        self.check_room(self.aliases.len(), "definitions")?;
        self.word();
        let help = format!("write it as in `{keyword} size = 2*n`");
        let Some((name, span)) = self.word() else {
            return self.expected("a name", help);
        };
        self.check_new_name(name, &span)?;
        self.expect("=", &help)?;
        let mut meaning = self.any_expression()?;
        let is_variable = keyword == "var";
        let registers = &self.syntax.registers;
        // A `let` keeps the value that a `var` has now.
        if is_variable
            || meaning
                .expr
                .registers()
                .any(|id| registers[id].fold == Fold::Latest)
        {
            let id = registers.len();
            self.syntax.registers.push(Register {
                fold: Fold::Latest,
                hull: Interval::ANY,
                settled_at: usize::MAX,
                feeds: Vec::new(),
                over: self.block,
                span,
            });
            self.push(Node::Feed(
                id,
                std::mem::replace(&mut meaning.expr, Expr::Register(id)),
            ));
        }
        self.aliases.push(Alias {
            name: name.to_owned(),
            block: self.block,
            meaning,
            is_variable,
        });
        Ok(())
    }

    pub fn assignment(&mut self) -> ParseResult<()> {
        let (name, span) = self.word().unwrap_or_default();
        let variable = self.visible_alias(name).filter(|alias| alias.is_variable);
        let Some(&Term {
            expr: Expr::Register(id),
            decimals,
            ..
        }) = variable.map(|alias| &alias.meaning)
        else {
            let help = format!(
                "a field is written `{name}: 1..100`, and a counter starts as `var {name} = 0`"
            );
            return error_at(
                span,
                format!("`{name}` is not a `var`, so `=` cannot set it"),
                help,
            );
        };
        self.eat("=");
        let value = self.any_expression()?;
        if value.decimals > decimals {
            return error_at(
                value.span,
                format!("this has more decimals than `{name}`"),
                "write its initial value with as many decimals",
            );
        }
        self.push(Node::Feed(id, value.scaled(decimals)));
        Ok(())
    }
}
