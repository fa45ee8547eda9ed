//! Flags that supply or override a part of the problem, such as its spec or reference.

use std::path::{Path, PathBuf};

use clap::Args;
use tumble_base::blob::Data;
use tumble_base::error::{Context, Result};
use tumble_base::text::{escape, escape_path};
use tumble_base::units::MIB;
use tumble_engine::problem::{Helper, InputSpec, Problem};

#[derive(Args)]
#[command(next_help_heading = "Parts of the problem")]
pub struct FormatOptions {
    /// The input's format, inline or in a file, as in 'n: 1..2e5; a[n]: -1e9..1e9'
    #[arg(long, value_name = "SPEC")]
    spec: Option<String>,
    /// Narrow one of the spec's ranges, as in n=1..10; may be repeated
    #[arg(long, value_name = "NAME=RANGE")]
    set: Vec<String>,
    #[command(flatten)]
    validator: ValidatorOption,
}

#[derive(Args)]
#[command(next_help_heading = "Parts of the problem")]
pub struct ValidatorOption {
    /// A program that reads an input, and exits 0 or 42 if it is legal
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Parts of the problem")]
pub struct OverrideOptions {
    /// A program whose output is right, such as a brute force
    #[arg(long, value_name = "PROGRAM")]
    reference: Option<PathBuf>,
    /// A program that prints an input, given a seed as its first argument
    #[arg(long, value_name = "PROGRAM")]
    generator: Option<PathBuf>,
    #[command(flatten)]
    format: FormatOptions,
}

fn helper(flag: &str, line: &Option<PathBuf>) -> Result<Option<Helper>> {
    line.as_ref()
        .map(|line| Helper::parse(line, Path::new("")).or_usage(|| flag))
        .transpose()
}

impl FormatOptions {
    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        let parts = &mut problem.parts;
        if let Some(given) = &self.spec {
            parts.spec = Some(read_spec(given)?);
            parts.generator = None;
        }
        for setting in &self.set {
            let failing = || format!("--set {}", escape(setting));
            let (name, range) = setting
                .split_once('=')
                .ok_or("write it as in n=1..10")
                .or_usage(failing)?;
            let spec = parts
                .spec
                .as_ref()
                .ok_or("there is no spec to narrow; give one with --spec (`judge spec` prints a guess to start from)");
            parts.spec = Some(
                spec.or_usage(failing)?
                    .narrowed(name.trim(), range)
                    .or_usage(failing)?,
            );
            parts.generator = None;
        }
        self.validator.apply(problem)
    }
}

impl ValidatorOption {
    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        if let Some(validator) = helper("--validator", &self.validator)? {
            problem.parts.validators = vec![validator];
        }
        Ok(())
    }
}

fn read_spec(given: &str) -> Result<InputSpec> {
    let path = Path::new(given);
    // Every spec has a colon or a quote, and hardly any file's name does.
    if !path.exists() && given.contains([':', '"', ' ', '[', ';', '<', '≤']) {
        return InputSpec::parse(given).or_usage(|| "--spec");
    }
    let text = Data::File(path.to_owned()).read_clean(MIB)?;
    InputSpec::parse(&String::from_utf8_lossy(&text)).or_usage(|| escape_path(path))
}

impl OverrideOptions {
    pub fn is_given(&self) -> bool {
        self.shapes_inputs()
            || self.reference.is_some()
            || self.format.validator.validator.is_some()
    }

    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        self.format.apply(problem)?;
        let parts = &mut problem.parts;
        let generator = helper("--generator", &self.generator)?.map(Helper::seeded);
        parts.generator = generator.or(parts.generator.take());
        parts.reference = helper("--reference", &self.reference)?.or(parts.reference.take());
        Ok(())
    }

    pub fn shapes_inputs(&self) -> bool {
        self.generator.is_some() || self.format.spec.is_some() || !self.format.set.is_empty()
    }
}
