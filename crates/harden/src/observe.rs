//! Runs the quickest accepted programs on an input, to answer it and to see which goals it serves.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use tumble_base::blob::Blob;
use tumble_base::error::Result;
use tumble_coverage::{Ending, ForkServer, Trace};
use tumble_engine::evaluate::Job;
use tumble_engine::problem::InputSpec;
use tumble_engine::runner::{Cancelled, ProblemRunner, REFUSING_CODE, ReferenceAnswer};
use tumble_hunt::{LARGEST_ENTRY, Observation, hash, start_server};

use crate::examples::Solution;
use crate::goals::{Goal, Place, Size, Values};
use crate::groups;
use crate::traits::{bulk, kinds_of_answer, range_of_numbers, shape_of_input};

const MOST_TRACED: usize = 3;
const MOST_TRACED_IF_LARGE: usize = 2;
/// A traced run of a small input gets this long. An illegal input often makes a program loop.
const SHORT_TIME: Duration = Duration::from_millis(300);
/// Below these, counts and times say little about how hard an input is.
const LEAST_COUNT: u64 = 2000;
const LEAST_TIME: Duration = Duration::from_millis(100);
const LEAST_LENGTH: u64 = 60;
const MOST_READ: usize = 64 << 10;

pub struct Observer<'a> {
    runner: ProblemRunner<'a>,
    /// The first of these answers the inputs.
    solutions: &'a [Solution],
    source: String,
    tracers: Vec<Tracer>,
    /// Each spec whose bounds are goals, with its group's name and the names of its bounds.
    pub specs: Vec<(Option<String>, InputSpec, Vec<String>)>,
}

struct Tracer {
    solution: usize,
    server: ForkServer,
    is_compiled: bool,
    lines: BTreeMap<u32, u32>,
}

pub enum Observed {
    Answered {
        answer: Blob,
        time: Duration,
        values: Values,
    },
    /// The first solution crashed or ran out of time, so the input is illegal or has found a bug.
    Unanswered,
}

impl<'a> Observer<'a> {
    pub fn new(
        runner: ProblemRunner<'a>,
        solutions: &'a [Solution],
        spec: Option<&InputSpec>,
    ) -> Result<Self> {
        let positions: Vec<usize> = (0..solutions.len().min(MOST_TRACED)).collect();
        let tracers = runner.executor.map(&positions, |&solution| {
            let program = &solutions[solution].program;
            let tracer = |server: ForkServer| {
                Ok(Tracer {
                    solution,
                    is_compiled: ForkServer::needs_compiling(program),
                    lines: server.lines_of_blocks()?,
                    server,
                })
            };
            start_server(runner, program, &runner.rules.usual_extras.arguments)?
                .map(tracer)
                .transpose()
        })?;
        let problem = runner.problem;
        let of_groups = groups::open_and_closed(problem)
            .0
            .into_iter()
            .filter_map(|group| {
                let spec = problem.tests[group.tests.start].spec.as_ref()?;
                Some((Some(group.name.clone()), spec))
            });
        let specs = spec.map(|spec| (None, spec)).into_iter().chain(of_groups);
        let source = solutions[0].program.main_source().map(|source| source.1);
        Ok(Self {
            runner,
            solutions,
            source: String::from_utf8_lossy(source.unwrap_or_default()).into(),
            tracers: tracers.into_iter().flatten().collect(),
            specs: specs
                .map(|(group, own)| (group, own.clone(), own.spec.bounds()))
                .collect(),
        })
    }

    /// Returns `None` if the solution refuses the input.
    pub fn observe(
        &self,
        input: &Blob,
        seen: &mut Observation,
        cancelled: Cancelled,
    ) -> Result<Option<Observed>> {
        let (first, is_small) = (&self.solutions[0], input.len() <= LARGEST_ENTRY);
        let limit = Job::new(&first.program, self.runner.rules, Default::default()).time_limit();
        let (mut values, mut answer, mut time) = (Values::new(), None, Duration::ZERO);
        for tracer in &self.tracers {
            // Tracing slows Python down too much for a large input.
            let is_traced = is_small || tracer.is_compiled;
            let is_spared = !is_traced || !is_small && tracer.solution >= MOST_TRACED_IF_LARGE;
            if is_spared && tracer.solution > 0 {
                continue;
            }
            let allowed = if is_small { SHORT_TIME } else { 2 * limit };
            let trace = tracer.server.run(input, allowed, is_traced, cancelled)?;
            seen.add_trace(tracer.solution == 0, tracer.is_compiled, &trace);
            if is_traced && trace.ending == Ending::Exited(0) {
                tracer.add_values(&trace, Size::of(input.len()), &mut values);
            }
            match (tracer.solution, trace.ending) {
                (0, Ending::Exited(0)) => (answer, time) = (Some(trace.output), trace.cpu),
                (0, Ending::Exited(REFUSING_CODE)) => return Ok(None),
                (0, Ending::Exited(_) | Ending::Crashed) => return Ok(Some(Observed::Unanswered)),
                _ => {}
            }
        }
        let answer = match answer {
            Some(answer) => answer,
            None => {
                let started = Instant::now();
                let limit = self.runner.rules.limits.cpu;
                let answered = self
                    .runner
                    .answer_by(&first.helper, input, limit, cancelled)?;
                time = started.elapsed();
                match answered {
                    ReferenceAnswer::Given(answer) => answer,
                    ReferenceAnswer::Refused(_) => return Ok(None),
                    _ => return Ok(Some(Observed::Unanswered)),
                }
            }
        };
        let counts_work = self
            .tracers
            .first()
            .is_some_and(|own| own.solution == 0 && own.is_compiled);
        if !counts_work && time > LEAST_TIME {
            values.push((Goal::Work(0), time.as_secs_f64()));
        }
        (seen.cpu, seen.cost) = (time, seen.cost + time.as_millis() as u64 / 2);
        self.add_values_of_answer(&answer, Size::of(input.len()), &mut values);
        values.extend(self.values_of_input(input)?);
        seen.add_answer(&answer.read(0, 256).unwrap_or_default());
        // So the corpus keeps an input that comes a tenth closer to a goal.
        let steps = values.iter().map(|(goal, value)| match goal {
            Goal::LargestAnswer | Goal::SmallestAnswer => hash((goal, value.log(1.1) as i64)),
            _ => hash((goal, value.log2() as i64)),
        });
        seen.features.extend(steps);
        Ok(Some(Observed::Answered {
            answer,
            time,
            values,
        }))
    }

    pub fn values_of_input(&self, input: &Blob) -> Result<Values> {
        let (bytes, mut values) = (input.bytes()?, Values::new());
        for (group, own, bounds) in &self.specs {
            let reached = bounds
                .iter()
                .zip(own.spec.bounds_reached(&bytes))
                .filter(|one| one.1);
            values
                .extend(reached.map(|(bound, _)| (Goal::Bound(group.clone(), bound.clone()), 1.0)));
        }
        if Size::of(input.len()) == Size::Large {
            let middle = &bytes[bytes.len() / 2..][..LARGEST_ENTRY as usize / 2];
            let shape = shape_of_input(&String::from_utf8_lossy(middle));
            values.push((Goal::Shape(shape), bulk(&bytes)));
        }
        Ok(values)
    }

    fn add_values_of_answer(&self, answer: &Blob, size: Size, values: &mut Values) {
        if self.runner.rules.is_dialogue() {
            return;
        }
        let start = answer.read(0, MOST_READ).unwrap_or_default();
        let mut text = &*String::from_utf8_lossy(&start);
        if answer.len() > MOST_READ as u64 {
            text = text.trim_end_matches(|c: char| !c.is_whitespace());
        }
        if let Some((least, most)) = range_of_numbers(text) {
            values.extend((most > 0.0).then_some((Goal::LargestAnswer, most)));
            // The classes grow wider: 2, 3, 4, 6, 8, 12, 16 bits, and so on.
            let bits = (most as u64)
                .checked_ilog2()
                .filter(|bits| *bits > 0)
                .map(|bits| bits + 1);
            let class = |bits: u32| bits & (3 << (bits.ilog2() - 1));
            values.extend(bits.map(|bits| (Goal::AnswerBits(class(bits)), 1.0)));
            let lowness = if least < 0.0 {
                1.0 - least
            } else {
                1.0 / (1.0 + least)
            };
            values.push((Goal::SmallestAnswer, lowness));
        }
        if answer.len() >= LEAST_LENGTH {
            values.push((Goal::LongestAnswer, answer.len() as f64));
        }
        for kind in kinds_of_answer(text, &self.source) {
            values.push((Goal::AnswerAtSize(kind.clone(), size), 1.0));
            values.push((Goal::Answer(kind), 1.0));
        }
    }
}

impl Tracer {
    fn add_values(&self, trace: &Trace, size: Size, values: &mut Values) {
        let counts: HashMap<u32, u64> = trace.counts.iter().copied().collect();
        for (&block, &line) in &self.lines {
            let place = Place {
                solution: self.solution,
                line,
                block,
            };
            match counts.get(&block) {
                None => values.push((Goal::Skips(place, size), 1.0)),
                Some(&count) => {
                    values.push((Goal::Runs(place), 1.0));
                    values.extend((count == 1).then_some((Goal::RunsOnce(place), 1.0)));
                    values.extend(
                        (count >= LEAST_COUNT).then_some((Goal::RunsOften(place), count as f64)),
                    );
                }
            }
        }
        if self.is_compiled && trace.work >= 10 * LEAST_COUNT {
            values.push((Goal::Work(self.solution), trace.work as f64));
        }
    }
}
