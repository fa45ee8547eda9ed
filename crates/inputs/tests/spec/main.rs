//! Input specs, through the trait that the judge uses.

mod all_constructs;
mod any_spec;
mod author;
mod bugs;
mod constraints;
mod docs;
mod formats;
mod generating;
mod mistakes;
mod naive;
mod narrowing;
mod passes;
mod shrinking;
mod standalone;
mod tokens;
mod validating;

use tumble_inputs::{Inputs, Request, Spec};

fn spec(text: &str) -> Spec {
    Spec::parse(text).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn mix(index: u64, size: u32) -> Request {
    Request {
        kind: None,
        seed: 1,
        index,
        size,
        length: None,
    }
}

fn of_kind(spec: &Spec, name: &str, index: u64, size: u32) -> Request {
    let kind = spec.kinds().iter().position(|kind| kind.name == name);
    assert!(kind.is_some(), "{name}");
    Request {
        kind,
        ..mix(index, size)
    }
}

/// A generated input, which must be legal.
fn generated(spec: &Spec, request: &Request) -> String {
    let input = spec
        .generate(request)
        .unwrap_or_else(|error| panic!("{request:?}: {error}"));
    if let Err(error) = spec.validate(input.as_bytes()) {
        panic!("{request:?}: {error}\n{input:.500}");
    }
    input
}

/// What the judge would shrink it to, and how many runs that would take.
fn shrink(spec: &Spec, input: String, fails: &dyn Fn(&str) -> bool) -> (String, usize) {
    let mut runs = 0;
    let first_failing = |candidates: &[String]| {
        Ok::<_, std::convert::Infallible>(candidates.iter().position(|candidate| {
            assert_eq!(spec.validate(candidate.as_bytes()), Ok(()), "{candidate}");
            runs += 1;
            fails(candidate)
        }))
    };
    let Ok(smallest) =
        tumble_inputs::shrink::shrink(&(spec as &dyn tumble_inputs::Inputs), input, first_failing);
    (smallest, runs)
}

fn check(text: &str, input: &str) -> Result<(), String> {
    spec(text)
        .validate(input.as_bytes())
        .map_err(|error| error.to_string())
}

fn message(text: &str) -> String {
    Spec::parse(text).map(drop).expect_err(text).to_string()
}
