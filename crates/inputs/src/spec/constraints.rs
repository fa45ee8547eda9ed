//! States a spec's rules for a problem's statement, in Markdown with formulas in TeX.

use super::domain::Domain;
use super::error::{Span, nearest};
use super::expr::{Expr, Op};
use super::formula;
use super::parse::Restrictions;
use super::state::State;
use super::syntax::{Assert, BlockId, Field, Fold, Graph, Loop, Role, Syntax};

pub struct Constraints<'a> {
    syntax: &'a Syntax,
    own_length: usize,
    restrictions: &'a Restrictions,
}

impl<'a> Constraints<'a> {
    pub(super) fn new(
        syntax: &'a Syntax,
        own_length: usize,
        restrictions: &'a Restrictions,
    ) -> Self {
        Self {
            syntax,
            own_length,
            restrictions,
        }
    }

    /// Returns, in TeX, the least or the greatest value of `subject`. That is a field's name, or what
    /// an assert compares with a constant, such as `sum(n)`. For a text, the bound is on its length.
    pub fn bound(&self, subject: &str, is_upper: bool) -> Result<String, String> {
        let wanted = without_blanks(subject);
        let fields: Vec<_> = self.stated_fields().filter(|f| f.name == wanted).collect();
        let limits = self.asserted_limits();
        let limits =
            (limits.iter()).filter(|one| one.subject == wanted && one.is_upper == is_upper);
        let limit = limits.min_by_key(|one| if is_upper { one.value } else { -one.value });
        let mut ends = fields.iter().map(|field| {
            let (value, written) = self.end(field, is_upper);
            let is_tighter = |limit: &&Limit| {
                limit.decimals == field.range.decimals && (limit.value < value) == is_upper
            };
            match limit.filter(is_tighter) {
                Some(limit) => Some(formula::number(limit.value, limit.decimals)),
                None => written,
            }
        });
        match (ends.next(), limit) {
            (Some(first), _) if ends.any(|other| other != first) => Err(format!(
                "the spec has several fields called `{wanted}` with different bounds; rename one"
            )),
            (Some(first), _) => {
                first.ok_or(format!("the spec does not limit the length of `{wanted}`"))
            }
            (None, Some(limit)) => Ok(formula::number(limit.value, limit.decimals)),
            (None, None) => {
                let limits = self.asserted_limits();
                let known = self.stated_fields().map(|field| &field.name[..]);
                let mut known: Vec<_> = known
                    .chain(limits.iter().map(|one| &one.subject[..]))
                    .collect();
                known.dedup();
                let side = if is_upper { "upper" } else { "lower" };
                let help =
                    match nearest(&wanted, known.iter().copied()).filter(|near| *near != wanted) {
                        Some(near) => format!("did you mean `{near}`?"),
                        None => format!("it bounds {}", known.join(", ")),
                    };
                Err(format!(
                    "the spec has no {side} bound on `{wanted}`; {help}"
                ))
            }
        }
    }

    /// Lists the spec's rules, other than those of [`Self::unlisted`].
    pub fn all(&self) -> Vec<String> {
        let syntax = self.syntax;
        let mut rules: Vec<(usize, String)> = Vec::new();
        for field in &syntax.fields {
            rules.extend(self.of_field(field).map(|rule| (field.span.start, rule)));
        }
        for repeat in &syntax.loops {
            rules.extend(self.of_loop(repeat).map(|rule| (repeat.span.start, rule)));
        }
        for assert in syntax.asserts.iter().filter(|one| self.is_plain(one)) {
            rules.push((assert.span.start, self.in_dollars(&assert.span)));
        }
        rules.sort_by_key(|rule| rule.0);
        let mut listed = Vec::new();
        for (_, rule) in rules {
            listed.extend(Some(rule).filter(|rule| !listed.contains(rule)));
        }
        listed
    }

    /// Lists the asserts that a formula cannot state, since they hold only in a branch or depend on
    /// other passes or on values that the input does not have.
    pub fn unlisted(&self) -> Vec<String> {
        let asserts = self.syntax.asserts.iter().filter(|one| !self.is_plain(one));
        asserts.map(|one| self.syntax.quote(&one.span)).collect()
    }

    /// Lists the ranges and asserts by which this spec was restricted.
    pub fn added(&self) -> Vec<String> {
        let mut added = Vec::new();
        for narrowing in &self.restrictions.narrowings {
            let name = &self.syntax.text[narrowing.name.clone()];
            let field = self.stated_fields().find(|field| field.name == name);
            let Some((field, (clip, span))) = field.and_then(|field| {
                let mut clips = field.range.clips.iter();
                Some((field, clips.find(|clip| clip.1 == narrowing.range)?))
            }) else {
                continue;
            };
            let (symbol, [low, high]) = (self.symbol(field), self.ends_of(span));
            added.push(
                match [0, 1].map(|side| clip[side] == field.range.pieces[0][side]) {
                    _ if clip[0] == clip[1] => format!("${symbol} = {low}$"),
                    [true, _] => format!(r"${symbol} \le {high}$"),
                    [_, true] => format!(r"${symbol} \ge {low}$"),
                    _ => format!(r"${low} \le {symbol} \le {high}$"),
                },
            );
        }
        let additions = self.restrictions.additions.iter();
        added.extend(additions.map(|one| self.in_dollars(&one.condition)));
        added
    }

    fn in_dollars(&self, span: &Span) -> String {
        format!("${}$", formula::of_span(self.syntax, span))
    }

    fn stated_fields(&self) -> impl Iterator<Item = &'a Field> + use<'a> {
        let all = self.syntax.fields.iter();
        all.filter(|field| matches!(field.role, Role::Number | Role::Text(_)))
    }

    /// Splits a range such as `1..n`, or a single value.
    fn ends_of(&self, range: &Span) -> [String; 2] {
        let dots = self.syntax.text[range.clone()].find("..");
        let ends = dots.map_or([range.clone(), range.clone()], |at| {
            [
                range.start..range.start + at,
                range.start + at + 2..range.end,
            ]
        });
        ends.map(|end| formula::of_span(self.syntax, &end))
    }

    /// Returns the most extreme value that the field can have, and its bound in TeX if it has one.
    fn end(&self, field: &Field, is_upper: bool) -> (i128, Option<String>) {
        let (range, side) = (&field.range, usize::from(is_upper));
        let is_constant = range.bounds().all(|bound| bound.constant().is_some());
        let domain = is_constant.then(|| Domain::of(range, &State::new(self.syntax, 0)));
        let value = domain
            .flatten()
            .map_or([field.hull.low, field.hull.high], |domain| {
                [domain.low, domain.high].map(i128::from)
            })[side];
        let mut bounds = range.bounds().skip(side).step_by(2);
        let is_stated = is_constant || bounds.any(|bound| bound.constant() == Some(value));
        let written = match (field.text(), range.clips.last()) {
            (Some(_), _) if value == i64::MAX.into() => None,
            _ if is_stated => Some(formula::number(value, range.decimals)),
            (_, Some((_, span))) => self.ends_of(span).into_iter().nth(side),
            (Some(_), None) => Some(match range.pieces[0][side] {
                Expr::Field(id) => self.symbol(&self.syntax.fields[id]),
                _ => formula::number(value, 0),
            }),
            (None, None) => Some(formula::of_span(self.syntax, &range.end_spans[side])),
        };
        (value, written)
    }

    /// Names a field's value, as in `n`, `a_i` or `|s|`.
    fn symbol(&self, field: &Field) -> String {
        let around = self.syntax.outwards(field.block);
        let arrays = around.map_while(|block| self.syntax.owner(block).filter(|one| one.is_array));
        let mut indices: Vec<_> = arrays.map(|array| array.index).collect();
        indices.reverse();
        let named = indices.iter().zip(["i", "j", "k"].iter().cycle());
        let named = named.map(|(own, usual)| own.map_or(*usual, |id| &self.syntax.fields[id].name));
        let name = formula::name(&field.name);
        let value = match Vec::from_iter(named.map(formula::name)).join(",") {
            indices if indices.is_empty() => name,
            indices => format!("{{{name}}}_{{{indices}}}"),
        };
        match field.text() {
            Some(_) => format!(r"\lvert {value} \rvert"),
            None => value,
        }
    }

    fn of_field(&self, field: &Field) -> Option<String> {
        let (range, symbol) = (&field.range, self.symbol(field));
        let ends = [false, true].map(|is_upper| self.end(field, is_upper).1);
        let within = |symbol: &str, ends: [Option<String>; 2]| match ends {
            [Some(low), Some(high)] if low == high => format!("${symbol} = {low}$"),
            [Some(low), Some(high)] => format!(r"${low} \le {symbol} \le {high}$"),
            [low, _] => format!(r"${symbol} \ge {}$", low.unwrap_or_default()),
        };
        let mut rule = match &field.role {
            Role::Vertex | Role::Index | Role::Count => return None,
            Role::Number if range.pieces.len() > 1 => {
                let mut start = range.span.start;
                let pieces = self.syntax.text[range.span.clone()]
                    .split('|')
                    .map(|piece| {
                        let span = start..start + piece.len();
                        start = span.end + 1;
                        within(&symbol, self.ends_of(&span).map(Some))
                    });
                pieces.collect::<Vec<_>>().join(" or ")
            }
            Role::Number => within(&symbol, ends),
            Role::Text(text) => {
                let pattern = self.syntax.text[range.span.clone()].trim();
                let pattern = pattern.trim_start_matches("line").trim().trim_matches('/');
                let (length, name) = (within(&symbol, ends), formula::name(&field.name));
                match text.pattern.only_class().zip(pattern.rsplit_once(']')) {
                    Some((_, (class, _))) => {
                        format!("{length}, and ${name}$ has only the characters `` {class}] ``")
                    }
                    None => format!("{length}, and ${name}$ matches the pattern `` {pattern} ``"),
                }
            }
        };
        let decimals = crate::wording::counted(range.decimals as usize, "decimal");
        let how = match range.notation {
            super::number::Notation::Trimmed => "at most",
            _ => "exactly",
        };
        let rules = &field.rules;
        let order = match (rules.distinct, rules.descending) {
            (true, false) => "strictly increasing",
            (true, true) => "strictly decreasing",
            (false, false) => "non-decreasing",
            (false, true) => "non-increasing",
        };
        let step = formula::number(range.step.into(), range.decimals);
        let diagonal = rules
            .diagonal
            .map(|value| formula::number(value.into(), range.decimals));
        let remarks = [
            (range.step != 1).then(|| format!(", in steps of ${step}$")),
            (range.decimals > 0).then(|| format!(", with {how} {decimals}")),
            diagonal.map(|value| format!(", except that the diagonal is ${value}$")),
            field
                .text()
                .filter(|text| text.is_balanced)
                .map(|_| "; its brackets are balanced".into()),
            rules.symmetric.then(|| "; the matrix is symmetric".into()),
            rules.sorted.then(|| format!("; the values are {order}")),
            (rules.distinct && !rules.sorted).then(|| "; the values are distinct".into()),
        ];
        rule.extend(remarks.into_iter().flatten());
        Some(rule)
    }

    fn of_loop(&self, repeat: &Loop) -> impl Iterator<Item = String> {
        let fields = &self.syntax.fields;
        let names = |ids: Vec<usize>| {
            let named = ids.into_iter().filter(|&id| !fields[id].name.is_empty());
            let names: Vec<_> = named.map(|id| formula::name(&fields[id].name)).collect();
            match &names[..] {
                [only] => format!("${only}$"),
                _ => format!("$({})$", names.join(", ")),
            }
        };
        let count = repeat.until.as_ref().map(|(id, _)| {
            let [low, high] =
                [false, true].map(|side| self.end(&fields[*id], side).1.unwrap_or_default());
            let own = repeat
                .fields
                .clone()
                .filter(|&id| fields[id].block == repeat.body);
            format!(
                "The input gives {} from ${low}$ to ${high}$ times",
                names(own.collect())
            )
        });
        let distinct = (repeat.is_distinct || !repeat.key.is_empty())
            .then(|| format!("All {} are distinct", names(repeat.distinguishing())));
        let graph = repeat.graph.as_ref().map(|graph| self.of_graph(graph));
        [count, distinct, graph].into_iter().flatten()
    }

    fn of_graph(&self, graph: &Graph) -> String {
        let (shape, origin) = (graph.shape, graph.origin);
        let ends = graph
            .ends
            .map(|end| formula::name(&self.syntax.fields[end].name));
        let kind = match (shape.tree, shape.rooted) {
            (true, true) => format!("a tree with the root ${origin}$, each from parent to child"),
            (true, false) => "a tree".into(),
            _ => {
                let words = [
                    (shape.connected, "connected "),
                    (shape.directed, "directed "),
                    (shape.bipartite, "bipartite "),
                ];
                let words: String = words.iter().filter(|one| one.0).map(|one| one.1).collect();
                let without = match (shape.acyclic, shape.simple) {
                    (true, true) if shape.directed => " with no cycles and no repeated edges",
                    (true, _) => " with no cycles",
                    (false, true) => " with no loops and no repeated edges",
                    (false, false) => "",
                };
                format!("a {words}graph{without}")
            }
        };
        format!(
            "The edges $({}, {})$ form {kind}, and its vertices are numbered from ${origin}$",
            ends[0], ends[1]
        )
    }

    fn is_unconditional(&self, block: BlockId) -> bool {
        let mut around = self
            .syntax
            .outwards(block)
            .map(|block| &self.syntax.blocks[block]);
        around.all(|block| block.owner.is_some() || block.parent.is_none())
    }

    fn is_plain(&self, assert: &Assert) -> bool {
        let (syntax, condition) = (self.syntax, &assert.condition);
        let is_total =
            |id: usize| !matches!(syntax.registers[id].fold, Fold::Latest | Fold::Previous);
        (self.is_unconditional(assert.block) || assert.span.start > self.own_length)
            && condition.registers().all(is_total)
            && !(condition.parts().iter()).any(|part| matches!(part, Expr::AllEarlier(..)))
    }

    /// Lists the comparisons with a constant that always hold.
    fn asserted_limits(&self) -> Vec<Limit> {
        let mut limits = Vec::new();
        for assert in self.syntax.asserts.iter().filter(|one| self.is_plain(one)) {
            let required = assert.condition.chain(Op::And);
            for (comparison, term) in assert
                .comparisons
                .iter()
                .filter(|one| required.contains(&&one.0))
            {
                let sides = comparison
                    .operands(Op::AtMost)
                    .into_iter()
                    .flat_map(|sides| {
                        [0, 1].map(|side| Some((side == 1, sides[side].constant()?)))
                    });
                for (is_upper, value) in sides.flatten() {
                    limits.push(Limit {
                        subject: without_blanks(&self.syntax.text[term.span.clone()]),
                        is_upper,
                        value,
                        decimals: term.decimals,
                    });
                }
            }
        }
        limits
    }
}

struct Limit {
    subject: String,
    is_upper: bool,
    value: i128,
    decimals: u32,
}

fn without_blanks(text: &str) -> String {
    text.split_whitespace().collect()
}
