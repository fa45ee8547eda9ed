//! Writes a spec's expressions and patterns in C++.

use super::names::Names;
use super::text::{letters, literal};
use crate::spec::expr::{Expr, Op, TextOperand};
use crate::spec::pattern::{Part, Pattern};
use crate::spec::syntax::{FieldId, Range, Syntax};

#[derive(Clone, Copy)]
pub struct Expressions<'a> {
    pub syntax: &'a Syntax,
    pub names: &'a Names,
}

/// C++'s operator for `op`, and how tightly it binds.
fn operator(op: Op) -> Result<(&'static str, u8), &'static str> {
    Ok(match op {
        Op::Multiply => ("*", 5),
        Op::Divide => ("/", 5),
        Op::Remainder => ("%", 5),
        Op::Add => ("+", 4),
        Op::Subtract => ("-", 4),
        Op::AtMost => ("<=", 3),
        Op::Equal => ("==", 3),
        Op::And => ("&&", 2),
        Op::Or => ("||", 2),
        Op::Power => return Err("power"),
        Op::Min => return Err("min"),
        Op::Max => return Err("max"),
        Op::Gcd => return Err("gcd"),
        Op::Abs => return Err("abs"),
        Op::IsPrime => return Err("prime"),
    })
}

pub fn constant(value: i128) -> String {
    match i64::try_from(value.unsigned_abs()) {
        Ok(_) => value.to_string(),
        Err(_) => format!("wide(\"{value}\")"),
    }
}

impl Expressions<'_> {
    pub fn of(self, expr: &Expr) -> String {
        let names = self.names;
        match expr {
            Expr::Constant(value) => constant(*value),
            Expr::Field(id) => self.value_of(*id),
            Expr::Register(id) => names.registers[*id].clone(),
            Expr::Element(id, position) => format!("{}[{}]", names.list(*id), self.of(position)),
            Expr::Occurrences(id, needle) => {
                format!("occurrences({}, {})", names.fields[*id], literal(needle))
            }
            Expr::Order(texts) => {
                let [left, right] = texts.each_ref().map(|text| match text {
                    TextOperand::Field(id) => names.fields[*id].clone(),
                    TextOperand::Fixed(text) => literal(text.as_bytes()),
                });
                format!("order({left}, {right})")
            }
            Expr::AllEarlier(id, condition) => format!(
                "all_earlier({}, [&](Int earlier) -> Int {{ return {}; }})",
                names.list(*id),
                self.of(condition)
            ),
            Expr::Partner => "earlier".into(),
            Expr::Maybe => "Int::undefined()".into(),
            Expr::Apply(op, operands) => self.applied(*op, operands),
        }
    }

    /// The value of a text is its length.
    pub fn value_of(self, id: FieldId) -> String {
        match self.syntax.fields[id].text() {
            Some(_) => format!("length({})", self.names.fields[id]),
            None => self.names.fields[id].clone(),
        }
    }

    fn applied(self, op: Op, [left, right]: &[Expr; 2]) -> String {
        let (symbol, strength) = match operator(op) {
            Ok(operator) => operator,
            Err(function @ ("abs" | "prime")) => return format!("{function}({})", self.of(left)),
            Err(function) => return format!("{function}({}, {})", self.of(left), self.of(right)),
        };
        let operand = |operand: &Expr, may_chain: bool| match operand {
            Expr::Apply(inner, _)
                if operator(*inner).is_ok_and(|(_, own)| {
                    own < strength
                        || own == strength
                            && !(may_chain && (strength > 3 || *inner == op && strength == 2))
                }) =>
            {
                format!("({})", self.of(operand))
            }
            // Two literals would be combined as C++'s own integers.
            Expr::Constant(_) if may_chain && right.constant().is_some() => {
                format!("Int({})", self.of(operand))
            }
            _ => self.of(operand),
        };
        format!("{} {symbol} {}", operand(left, true), operand(right, false))
    }

    /// Writes the condition that `value` lies in one of the range's own pieces.
    pub fn within(self, value: &str, range: &Range) -> String {
        let pieces = range.pieces.iter().map(|piece| match range.step {
            1 => self.between(value, piece),
            step => format!(
                "between({value}, {}, {}, {step})",
                self.of(&piece[0]),
                self.of(&piece[1])
            ),
        });
        pieces.collect::<Vec<_>>().join(" | ")
    }

    pub fn between(self, value: &str, [low, high]: &[Expr; 2]) -> String {
        format!("between({value}, {}, {})", self.of(low), self.of(high))
    }

    /// Writes the condition that a text, whose length is known to fit, matches the pattern.
    pub fn matches(self, text: &str, pattern: &Pattern) -> String {
        match pattern.only_class() {
            Some(class) => format!("consists_of({text}, {})", letters(class)),
            None => format!("matches({text}, {})", self.part(&pattern.root)),
        }
    }

    fn part(self, part: &Part) -> String {
        let all =
            |parts: &[Part]| Vec::from_iter(parts.iter().map(|part| self.part(part))).join(", ");
        match part {
            Part::Letter(class) => format!("letter({})", letters(class)),
            Part::Sequence(parts) => format!("sequence({{{}}})", all(parts)),
            Part::Either(parts) => format!("any_of({{{}}})", all(parts)),
            Part::Repeat { part, least, most } => {
                let most = most
                    .as_ref()
                    .map_or("UNLIMITED".into(), |most| self.of(most));
                format!("times({}, {}, {most})", self.part(part), self.of(least))
            }
        }
    }
}
