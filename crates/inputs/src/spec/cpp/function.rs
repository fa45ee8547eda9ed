//! Writes the C++ function that reads an input as one spec describes it.

use super::expression::{Expressions, constant};
use super::names::Names;
use super::text::{letters, literal};
use crate::spec::error::Span;
use crate::spec::number::Notation;
use crate::spec::syntax::{
    BlockId, Choice, Chooser, Field, FieldId, Fold, Graph, Loop, LoopId, Node, ROOT, Syntax, Text,
    Until,
};

struct Writer<'a> {
    syntax: &'a Syntax,
    names: &'a Names,
    exprs: Expressions<'a>,
    code: String,
    depth: usize,
}

pub fn function(name: &str, syntax: &Syntax) -> String {
    let names = &Names::of(syntax);
    let mut writer = Writer {
        syntax,
        names,
        exprs: Expressions { syntax, names },
        code: String::new(),
        depth: 0,
    };
    writer.nested(&format!("void {name}() {{"), "}", |writer| {
        writer.declarations();
        writer.block(ROOT);
    });
    writer.code
}

fn quoted(text: &str) -> String {
    literal(text.as_bytes())
}

impl Writer<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.code += &format!("{}{}\n", "    ".repeat(self.depth), line.as_ref());
    }

    fn indented(&mut self, inner: impl FnOnce(&mut Self)) {
        self.depth += 1;
        inner(self);
        self.depth -= 1;
    }

    fn nested(&mut self, start: &str, end: &str, inner: impl FnOnce(&mut Self)) {
        self.line(start);
        self.indented(inner);
        self.line(end);
    }

    fn require(&mut self, condition: &str, rule: &str) {
        self.line(format!("require({condition}, {});", quoted(rule)));
    }

    fn known(&self, value: &str, span: &Span) -> String {
        format!("known({value}, {})", quoted(&self.syntax.quote(span)))
    }

    fn declarations(&mut self) {
        let (fields, names) = (&self.syntax.fields, self.names);
        let those =
            |holds: fn(&Field) -> bool| (0..fields.len()).filter(move |&id| holds(&fields[id]));
        let name = |id: FieldId| names.fields[id].clone();
        let kinds: [(&str, Vec<String>); 4] = [
            (
                "Int",
                those(|field| field.text().is_none()).map(name).collect(),
            ),
            (
                "Text",
                those(|field| field.text().is_some()).map(name).collect(),
            ),
            ("Counter", names.registers.clone()),
            (
                "List",
                those(|field| field.kept_over.is_some())
                    .map(|id| names.list(id))
                    .collect(),
            ),
        ];
        for (kind, names) in kinds.into_iter().filter(|kind| !kind.1.is_empty()) {
            self.line(format!("{kind} {};", names.join(", ")));
        }
    }

    fn block(&mut self, block: BlockId) {
        let block = &self.syntax.blocks[block];
        for &id in &block.resets {
            let start = match self.syntax.registers[id].fold {
                Fold::Min => constant(crate::spec::interval::HUGE),
                Fold::Max => constant(-crate::spec::interval::HUGE),
                Fold::Sum | Fold::Latest | Fold::Previous => "0".into(),
            };
            self.line(format!("{} = {start};", self.names.registers[id]));
        }
        self.nodes(&block.nodes);
    }

    fn nodes(&mut self, nodes: &[Node]) {
        let syntax = self.syntax;
        for (position, node) in nodes.iter().enumerate() {
            match node {
                Node::Field(id) if syntax.fields[*id].is_hidden => {
                    return self.hidden(*id, &nodes[position + 1..]);
                }
                Node::Field(id) => self.field(*id),
                Node::Literal(text) => self.line(format!("read_word({});", quoted(text))),
                Node::Prefix(text) => self.line(format!("read_prefix({});", quoted(text))),
                Node::EndLine => self.line("read_line_end();"),
                Node::Loop(id) => self.repeat(*id),
                Node::Choice(choice) => self.choice(choice),
                Node::Assert(id) => {
                    let assert = &syntax.asserts[*id];
                    let rule = format!("{} must hold", syntax.quote(&assert.span));
                    self.require(&self.exprs.of(&assert.condition), &rule);
                }
                Node::Feed(id, expr) => {
                    let (name, value) = (&self.names.registers[*id], self.exprs.of(expr));
                    let new = match syntax.registers[*id].fold {
                        Fold::Sum if value.contains(' ') => format!("{name} + ({value})"),
                        Fold::Sum => format!("{name} + {value}"),
                        Fold::Min => format!("min({name}, {value})"),
                        Fold::Max => format!("max({name}, {value})"),
                        Fold::Latest | Fold::Previous => value,
                    };
                    self.line(format!(
                        "{name} = {};",
                        self.known(&new, &syntax.registers[*id].span)
                    ));
                }
            }
        }
    }

    fn field(&mut self, id: FieldId) {
        let field = &self.syntax.fields[id];
        match field.text() {
            Some(text) => self.text(id, field, text),
            None => self.number(id, field),
        }
        self.keep(id);
        if field.rules.sorted {
            let (check, word) = match field.rules.descending {
                true => ("descends", "descending"),
                false => ("ascends", "sorted"),
            };
            let (strictly, distinct) = if field.rules.distinct {
                (", STRICTLY", " and distinct")
            } else {
                ("", "")
            };
            let rule = format!("{} must be {word}{distinct}", field.name);
            self.require(
                &format!("{check}({}{strictly})", self.names.list(id)),
                &rule,
            );
        }
        if field.is_joined {
            self.line("join_next();");
        }
    }

    fn keep(&mut self, id: FieldId) {
        if self.syntax.fields[id].kept_over.is_some() {
            self.line(format!(
                "{}.add({});",
                self.names.list(id),
                self.names.fields[id]
            ));
        }
    }

    fn number(&mut self, id: FieldId, field: &Field) {
        let (name, range) = (&self.names.fields[id], &field.range);
        let mut form = match range.notation {
            Notation::Plain if range.decimals == 0 => "integer()".to_owned(),
            Notation::Plain => format!("decimals({})", range.decimals),
            Notation::Trimmed => format!("decimals_at_most({})", range.decimals),
            Notation::Padded(width) => format!("padded({width})"),
        };
        form += if field.is_joined { ", JOINED" } else { "" };
        self.line(format!(
            "{name} = read_number({}, {form});",
            quoted(&field.name)
        ));
        let mut around = self
            .syntax
            .loops_around(field.block)
            .map(|id| format!("loop{}.pass", id + 1));
        let [column, row] = [(); 2].map(|()| around.next().unwrap_or("0".into()));
        if field.rules.symmetric {
            let condition = format!("mirrors({}, {name}, {row}, {column})", self.names.list(id));
            self.require(&condition, &format!("{} must be symmetric", field.name));
        }
        let Some(diagonal) = field.rules.diagonal else {
            return self.range(id, &field.name);
        };
        self.line(format!("if ({row} == {column}) {{"));
        let value = crate::spec::number::plain(diagonal.into(), range.decimals);
        let rule = format!("{} must be {value} on the diagonal", field.name);
        self.indented(|writer| {
            writer.require(&format!("{name} == {}", constant(diagonal.into())), &rule)
        });
        self.nested("} else {", "}", |writer| writer.range(id, &field.name));
    }

    fn range(&mut self, id: FieldId, subject: &str) {
        let (field, value) = (&self.syntax.fields[id], &self.exprs.value_of(id));
        let rule = match (field.text(), self.syntax.quote(&field.range.span)) {
            (Some(_), pattern) => format!("{subject} must fit {pattern}"),
            (None, range) if range == "vertex" => format!("{subject} must be a vertex"),
            (None, range) => format!("{subject} must be in {range}"),
        };
        self.require(&self.exprs.within(value, &field.range), &rule);
        for (clip, span) in &field.range.clips {
            let rule = format!(
                "{subject} must be in {} in this group",
                self.syntax.quote(span)
            );
            self.require(&self.exprs.between(value, clip), &rule);
        }
    }

    fn text(&mut self, id: FieldId, field: &Field, text: &Text) {
        let name = &self.names.fields[id];
        let mut read = match text.is_line {
            true => format!("read_rest_of_line({})", quoted(&field.name)),
            false if field.is_joined => format!(
                "read_letters({}, {})",
                quoted(&field.name),
                letters(&text.pattern.alphabet)
            ),
            false => format!("read_token({})", quoted(&field.name)),
        };
        if field.hull.low <= 0 {
            read = format!("at_line_break() ? Text() : {read}");
        }
        self.line(format!("{name} = {read};"));
        self.range(id, &format!("the length of {}", field.name));
        let rule = format!(
            "{} must match {}",
            field.name,
            self.syntax.quote(&field.range.span)
        );
        self.require(&self.exprs.matches(name, &text.pattern), &rule);
        if text.is_balanced {
            self.require(
                &format!("is_balanced({name})"),
                &format!("the brackets of {} must be balanced", field.name),
            );
        }
    }

    fn hidden(&mut self, id: FieldId, rest: &[Node]) {
        let (field, name) = (&self.syntax.fields[id], &self.names.fields[id]);
        let pieces = field.range.pieces.iter();
        let pieces: Vec<_> = pieces
            .map(|[low, high]| format!("{{{}, {}}}", self.exprs.of(low), self.exprs.of(high)))
            .collect();
        let start = format!(
            "hidden({name}, {{{}}}, {}, [&] {{",
            pieces.join(", "),
            field.range.step
        );
        self.nested(&start, "});", |writer| {
            writer.range(id, &format!("the hidden {}", field.name));
            writer.keep(id);
            writer.nodes(rest);
            if field.block == ROOT {
                writer.line("read_input_end();");
            }
        });
    }

    fn choice(&mut self, choice: &Choice) {
        let conditions: Vec<String> = match &choice.by {
            Chooser::Trial => {
                return self.nested("either({", "});", |writer| {
                    for &branch in &choice.branches {
                        writer.nested("[&] {", "},", |writer| writer.block(branch));
                    }
                });
            }
            Chooser::FirstWord(words) => words
                .iter()
                .map(|word| format!("next_token() == {}", quoted(word)))
                .collect(),
            Chooser::Condition(condition) => vec![format!(
                "{}.value",
                self.known(&self.exprs.of(condition), &choice.span)
            )],
        };
        for (position, &branch) in choice.branches.iter().enumerate() {
            self.line(match (position, conditions.get(position)) {
                (0, Some(condition)) => format!("if ({condition}) {{"),
                (_, Some(condition)) => format!("}} else if ({condition}) {{"),
                (_, None) => "} else {".into(),
            });
            self.indented(|writer| writer.block(branch));
        }
        match &choice.by {
            Chooser::FirstWord(words) => {
                let rule = format!("the next word must be {}", words.join(" or "));
                self.nested("} else {", "}", |writer| {
                    writer.line(format!("fail({});", quoted(&rule)))
                });
            }
            _ => self.line("}"),
        }
    }

    fn repeat(&mut self, id: LoopId) {
        let (repeat, name) = (&self.syntax.loops[id], &format!("loop{}", id + 1));
        for &field in &repeat.kept {
            self.line(format!("{}.clear();", self.names.list(field)));
        }
        let known = |expr| match self.exprs.of(expr) {
            simple if !simple.contains([' ', '[']) => simple,
            value => self.known(&value, &repeat.span),
        };
        let mut arguments = Vec::from_iter(repeat.until.is_none().then(|| known(&repeat.count)));
        if repeat.first.constant().is_none() || repeat.index.is_some() {
            arguments.resize(1, "0".into());
            arguments.push(known(&repeat.first));
        }
        self.line(format!("Loop {name}{{{}}};", arguments.join(", ")));
        let goes_on = match repeat.until.as_ref().map(|until| &until.1) {
            None => "next()".into(),
            Some(Until::InputEnd) => "next_unless(at_input_end())".into(),
            Some(Until::LineEnd) => "next_unless(at_line_end())".into(),
            Some(Until::Sentinel(text)) if repeat.is_inline => {
                format!("next_unless(at_word({}))", quoted(text))
            }
            Some(Until::Sentinel(text)) => format!("next_unless(at_line({}))", quoted(text)),
        };
        self.nested(&format!("while ({name}.{goes_on}) {{"), "}", |writer| {
            writer.pass(repeat, name)
        });
        if let Some((count, until)) = &repeat.until {
            self.line(format!("{} = {name}.passes();", self.names.fields[*count]));
            self.range(*count, "the number of repetitions");
            if let Until::Sentinel(text) = until {
                if !text.is_empty() {
                    self.line(format!("read_word({});", quoted(text)));
                }
                if !repeat.is_inline {
                    self.line("read_line_end();");
                }
            }
        }
        for &id in &repeat.kept {
            let field = &self.syntax.fields[id];
            if field.rules.distinct && !field.rules.sorted {
                self.require(
                    &format!("are_distinct({})", self.names.list(id)),
                    &format!("{} must be distinct", field.name),
                );
            }
        }
        if let Some(graph) = &repeat.graph {
            self.graph(graph, repeat);
        }
    }

    fn pass(&mut self, repeat: &Loop, name: &str) {
        let (targets, values): (Vec<&str>, Vec<String>) = (repeat.carries.iter())
            .map(|carry| {
                let value = format!(
                    "{name}.pass == 0 ? Int({}) : Int({})",
                    constant(carry.first),
                    self.exprs.of(&carry.next)
                );
                let span = &self.syntax.registers[carry.register].span;
                (
                    &self.names.registers[carry.register][..],
                    self.known(&value, span),
                )
            })
            .unzip();
        match (&targets[..], &values[..]) {
            ([], _) => {}
            ([target], [value]) => self.line(format!("{target} = {value};")),
            // One may refer to another, so all are evaluated before any is set.
            _ => self.line(format!(
                "std::tie({}) = std::make_tuple({});",
                targets.join(", "),
                values.join(", ")
            )),
        }
        if let Some(index) = repeat.index {
            self.line(format!(
                "{} = {name}.first + {name}.pass;",
                self.names.fields[index]
            ));
        }
        self.block(repeat.body);
        if repeat.is_distinct {
            self.require(
                &format!("{name}.has_new_text()"),
                "the repetitions must be distinct",
            );
        }
        if !repeat.key.is_empty() {
            let parts = Vec::from_iter(
                repeat
                    .key
                    .iter()
                    .map(|&id| format!("as_text({})", self.names.fields[id])),
            );
            let names = Vec::from_iter(
                repeat
                    .key
                    .iter()
                    .map(|&id| &self.syntax.fields[id].name[..]),
            );
            let rule = format!("({}) must be distinct", names.join(", "));
            self.require(&format!("{name}.has_new_key({})", parts.join(" + ")), &rule);
        }
    }

    fn graph(&mut self, graph: &Graph, repeat: &Loop) {
        let shape = graph.shape;
        let properties = [
            (shape.directed, "DIRECTED"),
            (shape.simple, "SIMPLE"),
            (shape.acyclic, "ACYCLIC"),
            (shape.connected, "CONNECTED"),
            (shape.bipartite, "BIPARTITE"),
            (shape.rooted, "ROOTED"),
        ];
        let properties = Vec::from_iter(properties.iter().filter(|one| one.0).map(|one| one.1));
        let properties = if properties.is_empty() {
            "0".into()
        } else {
            properties.join(" | ")
        };
        let [from, to] = graph.ends.map(|end| self.names.list(end));
        let vertices = self.known(&self.exprs.of(&graph.vertices), &repeat.span);
        self.line(format!(
            "require_graph({vertices}, {}, {from}, {to}, {properties});",
            graph.origin
        ));
    }
}
