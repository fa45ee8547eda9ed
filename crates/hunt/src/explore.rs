//! Makes inputs as `stress` does, for a caller that runs them itself and says what each did.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tumble_base::blob::Blob;
use tumble_base::error::Result;
use tumble_engine::evaluate::Rules;
use tumble_engine::executor::WorkItem;
use tumble_engine::problem::{InputSource, InputSpec};
use tumble_engine::program::Runnable;
use tumble_engine::results::Outcome;
use tumble_engine::runner::{Cancelled, ProblemRunner};
use tumble_inputs::MAX_SIZE;
use tumble_inputs::mutate::Dictionary;

use crate::corpus::{Corpus, LARGEST_ENTRY};
use crate::features::Observation;
use crate::format::InputFormat;
use crate::propose::{Proposal, Proposer};
use crate::reduce::Reducer;
use crate::result::{HuntResult, ShrunkFailure};
use crate::schedule::{Schedule, Strategy};
use crate::search::{Goal, InputSearch};
use crate::servers::Servers;
use crate::stress::Search;
use crate::tally::Tally;
use crate::tester::Tester;
use crate::trust::Trust;
use crate::{dictionary, known};

/// The size up to which a model's inputs count as small.
const SMALL_SIZE_OF_MODEL: u32 = 20;
/// This many inputs of each strategy are validated in any case, to learn whether it works.
const FIRST_VALIDATED: u64 = 8;

/// Says quickly whether inputs are legal.
pub struct InputFilter<'a> {
    runner: ProblemRunner<'a>,
    servers: Servers,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Small,
    /// Inputs of every size, just as they are generated.
    Any,
    /// Inputs near the limits.
    Large,
}

pub struct Explorer<'a> {
    filter: &'a InputFilter<'a>,
    format: InputFormat,
    dictionary: Dictionary,
    corpus: Corpus,
    /// One for each scale.
    schedules: [Schedule; 3],
    /// For changed inputs, and for those that are just as they were generated.
    trust: [Trust; 2],
    seed: u64,
    made: u64,
}

pub struct Explored<T> {
    pub input: Blob,
    pub result: T,
    /// Whether it was validated, or comes from a source whose inputs have all been legal. An input that
    /// did nothing new is seldom checked.
    pub seems_legal: bool,
    /// The kind that was asked for, if the input is just as it was generated. It is empty for a mix.
    pub kind: Option<&'static str>,
}

/// An input of a batch, and what is known of it so far.
struct Attempt<T> {
    input: Blob,
    kind: Option<&'static str>,
    seen: Observation,
    result: Option<T>,
    /// Whether the validator has accepted it, and how long that took.
    validation: Option<(bool, Duration)>,
}

impl<'a> InputFilter<'a> {
    pub fn new(runner: ProblemRunner<'a>) -> Result<Self> {
        let servers = Servers::default();
        servers.start_validators(runner)?;
        Ok(Self { runner, servers })
    }

    pub fn made_legal(&self, input: &Blob, cancelled: Cancelled) -> Result<Option<Blob>> {
        self.servers.made_legal(self.runner, input, cancelled)
    }

    /// Makes the input legal if it can, and says whether it is and how long that took.
    fn validate(&self, input: &mut Blob, cancelled: Cancelled) -> Result<(bool, Duration)> {
        let started = Instant::now();
        let legal = self.made_legal(input, cancelled)?;
        Ok((
            legal.map(|legal| *input = legal).is_some(),
            started.elapsed(),
        ))
    }
}

impl<'a> Explorer<'a> {
    /// Returns `None` if nothing can say which inputs are legal. The words and numbers of `program`
    /// go into the inputs.
    pub fn new(filter: &'a InputFilter<'a>, program: &Runnable, seed: u64) -> Result<Option<Self>> {
        let runner = filter.runner;
        let examples = known::examples(runner, &known::list(runner)?)?;
        let dictionary = dictionary::collect(runner, Some(program), &examples);
        let mut format = InputFormat::given(runner, runner.problem.source().ok());
        if format.has_validator
            && runner.problem.parts.structure().is_none()
            && !examples.is_empty()
        {
            let inputs: Vec<Blob> = examples.into_iter().map(|test| test.input).collect();
            let guessed =
                InputFormat::guessed(runner, &filter.servers, &inputs, Some(&dictionary.numbers))?;
            let source = format.source.or(guessed.source.clone());
            format = InputFormat { source, ..guessed };
        }
        let schedule = |scale| {
            if scale == Scale::Any {
                return Schedule::of(match &format.source {
                    None => &[],
                    Some(InputSource::Spec(_)) => &[Strategy::AnySize],
                    Some(_) => &[Strategy::Generated],
                });
            }
            let mut schedule = Schedule::new(goal(&format, scale), &format);
            schedule.retain(|strategy| match strategy {
                Strategy::Generated => true,
                Strategy::Large | Strategy::WorstCase | Strategy::ScaleUp | Strategy::Slowest => {
                    scale == Scale::Large
                }
                _ => scale == Scale::Small,
            });
            schedule
        };
        Ok((format.source.is_some() || format.is_guess).then(|| Self {
            schedules: [Scale::Small, Scale::Any, Scale::Large].map(schedule),
            trust: Default::default(),
            filter,
            format: format.clone(),
            dictionary,
            corpus: Corpus::default(),
            seed,
            made: 0,
        }))
    }

    /// The problem's spec, or else the guessed one.
    pub fn spec(&self) -> Option<&InputSpec> {
        self.format.spec.as_ref()
    }

    /// Describes an input in a few words, such as `n = 1000`.
    pub fn summary(&self, input: &Blob) -> String {
        self.format.summary(self.filter.runner, input)
    }

    pub fn add_known(&mut self, input: &Blob, seen: Observation) -> Result<()> {
        if input.len() <= LARGEST_ENTRY {
            let text = tumble_guess::tidy(&input.bytes()?);
            self.corpus
                .add_known(String::from_utf8_lossy(&text).into(), seen);
        }
        Ok(())
    }

    fn request(&self, goal: Goal, largest_size: u32, time: Option<Duration>) -> InputSearch {
        InputSearch {
            source: self.format.source.clone(),
            goal,
            seed: self.seed,
            kinds: Vec::new(),
            largest_size,
            length: None,
            time,
            runs: None,
        }
    }

    /// Makes up to `length` inputs, and calls `run` on them in parallel. It must add what it sees to
    /// the observation, and return `None` for an input that is of no use.
    pub fn batch<T: Send>(
        &mut self,
        (scale, length): (Scale, usize),
        deadline: Instant,
        run: impl Fn(&Blob, &mut Observation, Cancelled) -> Result<Option<T>> + Sync,
    ) -> Result<Vec<Explored<T>>> {
        let (filter, runner, first) = (self.filter, self.filter.runner, self.made);
        let size = match scale {
            Scale::Small => SMALL_SIZE_OF_MODEL,
            Scale::Any | Scale::Large => MAX_SIZE,
        };
        let search = &self.request(goal(&self.format, scale), size, None);
        let schedule = &mut self.schedules[scale as usize];
        let plan: Vec<_> = (0..length).map_while(|_| schedule.next()).collect();
        self.made += plan.len() as u64;
        let proposer = Proposer {
            runner,
            search,
            format: &self.format,
            dictionary: &self.dictionary,
            corpus: &self.corpus,
            largest_size: &|| MAX_SIZE,
        };
        let trust = self.trust;
        let work = |item: &WorkItem| {
            let (step, cancelled) = (plan[item.index as usize], &|| item.is_cancelled());
            let is_late = Instant::now() > deadline;
            let proposal =
                (!is_late).then(|| proposer.propose(first + item.index, step, cancelled));
            let Some(Proposal {
                mut input, kind, ..
            }) = proposal.transpose()?.flatten()
            else {
                return Ok(ControlFlow::Continue(None));
            };
            let is_due =
                input.len() > LARGEST_ENTRY || scale != Scale::Small || step.1 < FIRST_VALIDATED;
            // Validating a generator program's input also tidies it.
            let validation = (step.0 == Strategy::Generated
                || is_due && !trust[usize::from(kind.is_some())].covers(input.len()))
            .then(|| filter.validate(&mut input, cancelled))
            .transpose()?;
            let mut seen = Observation::of_input(input.len());
            let result = match validation {
                Some((false, _)) => None,
                _ => run(&input, &mut seen, cancelled)?,
            };
            Ok(ControlFlow::Continue(Some(Attempt {
                input,
                kind,
                seen,
                result,
                validation,
            })))
        };
        let mut tried = Vec::new();
        (runner.executor).in_order(plan.len() as u64, work, |one| tried.push(one))?;

        let mut all = Vec::new();
        for ((strategy, _), tried) in plan.into_iter().zip(tried) {
            schedule.charge(strategy, tried.as_ref().map_or(10, |one| one.seen.cost));
            let Some(one) = tried else { continue };
            let start = one.input.read(0, 1000).unwrap_or_default();
            if start.len() == 1000 || !self.corpus.has_run(&start) {
                self.corpus.note_run(&start);
                let is_new = one.result.is_some() && self.corpus.wants(one.input.len(), &one.seen);
                all.push((strategy, is_new, one));
            }
        }
        self.learn(scale, all)
    }

    /// Validates the inputs that did something new, and keeps the legal ones in the corpus.
    fn learn<T>(
        &mut self,
        scale: Scale,
        all: Vec<(Strategy, bool, Attempt<T>)>,
    ) -> Result<Vec<Explored<T>>> {
        let (filter, runner, trust) = (self.filter, self.filter.runner, self.trust);
        let is_trusted =
            |one: &Attempt<T>| trust[usize::from(one.kind.is_some())].covers(one.input.len());
        let doubtful = all.iter().map(|(_, is_new, one)| {
            (*is_new && one.validation.is_none() && !is_trusted(one)).then(|| one.input.clone())
        });
        let validations = runner
            .executor
            .map(&doubtful.collect::<Vec<_>>(), |input| {
                let validate = |mut input| filter.validate(&mut input, &runner.cancelled());
                input.clone().map(validate).transpose()
            })?;
        let mut kept = Vec::new();
        for ((strategy, is_new, one), validation) in all.into_iter().zip(validations) {
            let validation = validation.or(one.validation);
            if let Some((is_legal, time)) = validation {
                self.trust[usize::from(one.kind.is_some())].record(is_legal, time);
            }
            let seems_legal = validation.map_or(is_trusted(&one), |own| own.0);
            let result = one.result.filter(|_| seems_legal || validation.is_none());
            if seems_legal || result.is_none() {
                self.schedules[scale as usize].record_legality(strategy, result.is_some());
            }
            let Some(result) = result else { continue };
            let Attempt {
                input, kind, seen, ..
            } = one;
            if is_new || seems_legal && self.corpus.is_harder(input.len(), &seen) {
                self.corpus
                    .add(String::from_utf8_lossy(&input.bytes()?).into(), seen);
            }
            kept.push(Explored {
                input,
                result,
                seems_legal,
                kind,
            });
        }
        Ok(kept)
    }

    /// Searches for a legal input that one program fails, guided by that program's own branches.
    pub fn hunt(
        &self,
        (name, program): (&str, &Runnable),
        is_slow: bool,
        time: Duration,
    ) -> Result<Option<Outcome>> {
        let goal = match goal(&self.format, Scale::Small) {
            Goal::AnyFailure if is_slow => Goal::Slowest,
            goal => goal,
        };
        self.with_tester(program, !is_slow, |tester| {
            if goal != Goal::GeneratedFailure {
                (tester.servers).start(tester.runner, program, tester.uses_reference, false)?;
            }
            let mut search = Search {
                request: &self.request(goal, MAX_SIZE, Some(time)),
                name,
                tester,
                format: self.format.clone(),
                corpus: self.corpus.for_another_program(),
                tally: Tally::new(HuntResult::default()),
            };
            search.tally.has_known_input = true;
            search.go_on(&self.dictionary)?;
            Ok(search.tally.failure)
        })
    }

    /// Without `uses_reference`, the failure must be one that needs no answer, such as a crash.
    pub fn shrink(
        &self,
        program: &Runnable,
        failure: Outcome,
        uses_reference: bool,
        time: Duration,
    ) -> Result<ShrunkFailure> {
        self.with_tester(program, uses_reference, |tester| {
            let reducer = Reducer {
                tester,
                format: &self.format,
                seeds: None,
                is_known_test: false,
            };
            reducer.reduce(failure, Some(time))
        })
    }

    fn with_tester<T>(
        &self,
        program: &Runnable,
        uses_reference: bool,
        work: impl FnOnce(&Tester) -> Result<T>,
    ) -> Result<T> {
        let runner = self.filter.runner;
        let uses_reference = uses_reference || runner.rules.is_dialogue();
        let mut rules = Rules::clone(runner.rules);
        rules.checker_programs.retain(|_| uses_reference);
        let servers = &Servers::default();
        servers.start_validators(runner)?;
        work(&Tester {
            runner: ProblemRunner {
                rules: &rules,
                ..runner
            },
            program,
            servers,
            is_guess: self.format.is_guess,
            uses_reference,
            reference: Default::default(),
            history: Default::default(),
        })
    }
}

/// A model's generator knows more about its inputs than mutation could find out.
fn goal(format: &InputFormat, scale: Scale) -> Goal {
    match (&format.source, scale) {
        (Some(InputSource::Model(_)), _) => Goal::GeneratedFailure,
        (_, Scale::Small | Scale::Any) => Goal::AnyFailure,
        (_, Scale::Large) => Goal::Slowest,
    }
}
