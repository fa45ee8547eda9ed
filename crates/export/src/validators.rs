//! Writes the input validators: one from the specs, and one for each validator program.

use tumble_base::error::Result;
use tumble_engine::problem::Helper;
use tumble_inputs::Spec;

use crate::layout::Layout;
use crate::package::Package;
use crate::programs::{Scripted, arguments_by_group};

const FOLDER: &str = "input_validators";
/// A bundled problem's folder has a program of this name, which agrees with its model.
const OF_MODEL: &str = "validator.cpp";

pub fn write(package: &Package, layout: &Layout) -> Result<()> {
    let (problem, parts) = (package.problem, &package.problem.parts);
    let specs = layout
        .rules(problem)
        .filter_map(|(name, test)| Some((name, &*test.spec.as_ref()?.spec)));
    let (specs, wide) = (
        Vec::from_iter(specs),
        parts.spec.as_ref().map(|own| &*own.spec),
    );
    let has_specs = wide.is_some() || !specs.is_empty();
    if has_specs {
        package.write(
            &format!("{FOLDER}/spec.cpp"),
            Spec::standalone_validator(wide, &specs),
        )?;
    }
    let bundled = parts
        .model
        .as_ref()
        .and_then(|named| tumble_problems::bundled_files(&named.name));
    if let Some((_, text)) = bundled
        .into_iter()
        .flatten()
        .find(|file| file.0.as_os_str() == OF_MODEL)
    {
        package.write(&format!("{FOLDER}/dice.cpp"), text.to_vec())?;
    }
    for (number, validator) in (1..).zip(&parts.validators) {
        let groups = layout
            .rules(problem)
            .map(|(name, test)| (name, &test.extras.validator_arguments[..]));
        let choice = arguments_by_group(groups, &problem.usual_extras.validator_arguments);
        let name = if number == 1 {
            "validator".into()
        } else {
            format!("validator{number}")
        };
        wrap(package, &name, validator, &choice)?;
    }
    let own = Vec::from_iter(
        layout
            .rules(problem)
            .filter_map(|(name, test)| Some((name, test.validator.as_ref()?))),
    );
    for (name, validator) in &own {
        wrap(
            package,
            &format!("group-{name}"),
            validator,
            &format!("[ \"$group\" = {name} ] || exit 42\nset --"),
        )?;
    }
    if !has_specs && !parts.can_validate() && own.is_empty() {
        package
            .lacks("an input validator, which the format requires; add a `spec` or a `validator`");
    }
    Ok(())
}

/// `choice` is the shell's code that sets the validator's arguments from `$group`.
fn wrap(package: &Package, name: &str, validator: &Helper, choice: &str) -> Result<()> {
    let mut folder = Scripted::new(package, format!("{FOLDER}/{name}"));
    let start = folder.add("validator", validator)?;
    let accepting = validator
        .accepting_code
        .map_or("0 | 42".into(), |code| code.to_string());
    // testlib takes a zero byte for the end of a number, and so accepts one there.
    let filter = match validator.accepting_code {
        Some(0) => "tr '\\000' '\\001' | ",
        _ => "",
    };
    folder.finish(format!(
        "#!/bin/sh\n# Runs the setter's validator, and exits with 42 if that accepts the input.\n\
         here=$(dirname \"$0\") group=${{2-}}\n{choice}\n{filter}{start} \"$@\"\n\
         case $? in {accepting}) exit 42 ;; *) exit 43 ;; esac\n"
    ))
}
