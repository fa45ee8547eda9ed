//! The components that generate, validate, answer and check a problem's tests.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tumble_base::error::suggestion;
use tumble_base::text::{escape_path, quote, shell_word};
use tumble_inputs::{Inputs, Model, Spec};

use crate::program::Bundle;
use tumble_compare::Mode;

const SEED: &str = "{seed}";

/// When several parts could do a job, a program takes priority over a spec, and a spec over a
/// model.
#[derive(Clone, Default)]
pub struct Parts {
    pub model: Option<NamedModel>,
    pub spec: Option<InputSpec>,
    pub generator: Option<Helper>,
    /// An input is legal only if every validator accepts it.
    pub validators: Vec<Helper>,
    pub reference: Option<Helper>,
    /// An output is correct only if every checker accepts it.
    pub checkers: Vec<Helper>,
    pub interactor: Option<Helper>,
    pub protocol: Protocol,
}

#[derive(Clone)]
pub struct NamedModel {
    pub name: String,
    pub model: &'static dyn Model,
}

#[derive(Clone)]
pub struct InputSpec {
    pub spec: Arc<Spec>,
    /// The spec's text followed by each range and assert that restricts it, which is all that its inputs depend on.
    pub identity: String,
}

/// A setter's program, with its arguments.
#[derive(Debug, Clone, Default)]
pub struct Helper {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    /// The program's files, if a package lists them.
    pub bundle: Option<Arc<Bundle>>,
    /// The only exit code by which a validator accepts. If it is `None`, both 0 and 42 accept.
    pub accepting_code: Option<i32>,
    /// The file that a generator writes its input to, if it does not use standard output.
    pub writes: Option<PathBuf>,
}

/// How a checker or interactor is called and how it answers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Icpc,
    Cms,
    Lemon,
    /// The same as `Testlib`, except that `_pc(N)` is out of 200, as on Codeforces.
    Polygon,
}

#[derive(Clone)]
pub enum InputSource {
    Model(NamedModel),
    Spec(InputSpec),
    Program(Helper),
}

/// What `--checker` names.
#[derive(Clone)]
pub enum CheckerChoice {
    BuiltIn(Mode),
    Program(Helper),
}

impl CheckerChoice {
    /// The name of a built-in checker takes priority over a file of that name.
    pub fn parse(name: &Path, folder: &Path) -> Result<Self, String> {
        let built_in = name.to_string_lossy().parse().map(Self::BuiltIn);
        built_in.or_else(|no_mode| match Helper::parse(name, folder) {
            Ok(helper) => Ok(Self::Program(helper)),
            Err(no_program) => Err(format!("{no_program}, and {no_mode}")),
        })
    }
}

/// Parses the name of a file that a program opens in its scratch folder.
pub fn scratch_file_name(text: &str) -> Result<PathBuf, String> {
    let name = Path::new(text.strip_prefix("./").unwrap_or(text));
    match name.file_name() == Some(name.as_os_str()) {
        true => Ok(name.into()),
        false => Err("give the name that the program opens, with no folder, as in in.txt".into()),
    }
}

impl Parts {
    pub fn source(&self) -> Option<InputSource> {
        (self.generator.clone().map(InputSource::Program))
            .or_else(|| self.spec.clone().map(InputSource::Spec))
            .or_else(|| self.model.clone().map(InputSource::Model))
    }

    pub fn model(&self) -> Option<&'static dyn Model> {
        self.model.as_ref().map(|named| named.model)
    }

    /// Returns the spec or else the model, either of which can parse an input.
    pub fn structure(&self) -> Option<&dyn Inputs> {
        let spec = self.spec.as_ref().map(|spec| &*spec.spec as &dyn Inputs);
        spec.or_else(|| Some(self.model()? as &dyn Inputs))
    }

    pub fn can_validate(&self) -> bool {
        self.structure().is_some() || !self.validators.is_empty()
    }

    /// Whether a checker program or an interactor gives the verdicts, so that tests may lack
    /// answers.
    pub fn can_decide_alone(&self) -> bool {
        !self.checkers.is_empty() || self.interactor.is_some()
    }

    pub fn can_answer(&self) -> bool {
        self.model.is_some() || self.reference.is_some()
    }
}

impl InputSource {
    /// Returns `None` for a generator program, which takes only a seed.
    pub fn inputs(&self) -> Option<&dyn Inputs> {
        match self {
            Self::Model(named) => Some(named.model),
            Self::Spec(spec) => Some(&*spec.spec),
            Self::Program(_) => None,
        }
    }

    /// The position of a kind of input in the source's list.
    pub fn kind_named(&self, name: &str) -> Result<usize, String> {
        let kinds = self
            .inputs()
            .ok_or("a generator program has no kinds")?
            .kinds();
        let names: Vec<&str> = kinds.iter().map(|kind| kind.name).collect();
        names
            .iter()
            .position(|known| *known == name)
            .ok_or_else(|| {
                let advice = suggestion(name, names.iter().copied());
                format!(
                    "there is no kind {}; the kinds are {}{advice}",
                    quote(name),
                    names.join(", ")
                )
            })
    }
}

impl InputSpec {
    pub fn parse(text: &str) -> Result<Self, String> {
        Ok(Self {
            spec: Arc::new(Spec::parse(text).map_err(|error| error.to_string())?),
            identity: text.to_owned(),
        })
    }

    /// Whether this spec is `wide` with only some ranges narrowed or asserts added, so that it allows nothing more.
    pub(crate) fn narrows(&self, wide: &Self) -> bool {
        let added = self.identity.strip_prefix(&wide.identity);
        added.is_some_and(|added| added.is_empty() || added.starts_with('\0'))
    }

    pub fn asserting(&self, condition: &str) -> Result<Self, String> {
        let spec = self.spec.asserting(condition);
        Ok(Self {
            spec: Arc::new(spec.map_err(|error| error.to_string())?),
            identity: format!("{}\0assert {condition}", self.identity),
        })
    }

    pub fn narrowed(&self, name: &str, range: &str) -> Result<Self, String> {
        Ok(Self {
            spec: Arc::new(
                self.spec
                    .narrowed(name, range)
                    .map_err(|error| error.to_string())?,
            ),
            identity: format!("{}\0{name}={range}", self.identity),
        })
    }
}

impl Helper {
    /// Whether a validator that exits with `code` has accepted its input.
    pub fn accepts_with(&self, code: i32) -> bool {
        self.accepting_code
            .map_or(matches!(code, 0 | 42), |own| own == code)
    }

    /// Reads `line` as a path relative to `folder`. If no such file exists, splits it as a shell
    /// would into a path or an installed program, followed by arguments.
    pub fn parse(line: &Path, folder: &Path) -> Result<Self, String> {
        let place = |path: &Path| {
            folder
                .join(path)
                .strip_prefix(".")
                .map_or(folder.join(path), Path::to_owned)
        };
        let words = match line.to_str().filter(|_| !place(line).exists()) {
            Some(line) => shlex::split(line).ok_or("its quotes do not match")?,
            None => Vec::new(),
        };
        let (program, arguments) = match words.split_first() {
            Some((first, rest)) => (Path::new(first), rest.to_vec()),
            None => (line, Vec::new()),
        };
        let is_installed = !arguments.is_empty() && program.extension().is_none();
        match place(program) {
            program if program.exists() && !line.as_os_str().is_empty() => Ok(Self {
                program,
                arguments,
                ..Self::default()
            }),
            _ if is_installed => {
                let own = |word: String| match place(word.as_ref()) {
                    file if file.is_file() => file.to_string_lossy().into_owned(),
                    _ => word,
                };
                let arguments = arguments.into_iter().map(own).collect();
                Ok(Self {
                    program: program.to_owned(),
                    arguments,
                    ..Self::default()
                })
            }
            _ if line.as_os_str().as_encoded_bytes().contains(&b'\\') && arguments.is_empty() => {
                let missing = escape_path(place(line));
                Err(format!(
                    "there is no program {missing}; write `/` between folders"
                ))
            }
            missing => Err(format!("there is no program {}", escape_path(missing))),
        }
    }

    pub fn of_bundle(bundle: Bundle) -> Self {
        Self {
            program: bundle.path.clone(),
            bundle: Some(bundle.into()),
            ..Self::default()
        }
    }

    /// Whether this is a command such as `python3 gen.py`, rather than a file of the user's.
    pub(crate) fn is_command(&self) -> bool {
        self.bundle.is_none() && !self.program.exists()
    }

    pub fn name(&self) -> String {
        escape_path(&self.program)
    }

    pub fn takes_seed(&self) -> bool {
        self.arguments.iter().any(|word| word.contains(SEED))
    }

    /// Adds a `{seed}` argument if there is none. It goes first, or last in a command.
    pub fn seeded(mut self) -> Self {
        if !self.takes_seed() {
            let place = if self.is_command() {
                self.arguments.len()
            } else {
                0
            };
            self.arguments.insert(place, SEED.into());
        }
        self
    }

    pub fn with_seed(&self, seed: u64) -> Self {
        let arguments = self.arguments.iter();
        Self {
            arguments: arguments
                .map(|word| word.replace(SEED, &seed.to_string()))
                .collect(),
            ..self.clone()
        }
    }
}

impl std::fmt::Display for Helper {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let words = [shell_word(&self.program)]
            .into_iter()
            .chain(self.arguments.iter().map(shell_word));
        formatter.write_str(&words.collect::<Vec<_>>().join(" "))
    }
}
