//! Writes the statement in the form that the format takes.

use std::path::Path;

use tumble_base::blob::{Cleaning, Data};
use tumble_base::error::Result;
use tumble_base::text::{escape, escape_path, portable_name};
use tumble_base::units::MIB;
use tumble_engine::event::Event;
use tumble_engine::problem::Problem;
use tumble_statement::{Sheet, Statement, latex, page, samples};

use crate::format::Format;
use crate::package::Package;
use crate::polygon;

/// A Polygon package has each language's statement in a folder of its name.
fn folder_name(problem: &Problem) -> Option<&str> {
    match problem
        .statement
        .as_ref()
        .filter(|_| problem.conventions.is_read_only)?
    {
        Data::File(path) => path.parent()?.file_name()?.to_str(),
        Data::Memory(_) => None,
    }
}

pub fn language_of(problem: &Problem) -> &str {
    let of_polygon = folder_name(problem).and_then(polygon::language_code);
    problem
        .metadata
        .language
        .as_deref()
        .or(of_polygon)
        .unwrap_or("en")
}

/// Returns the problem's title.
pub fn write(package: &Package) -> Result<String> {
    let problem = package.problem;
    let folder = if package.format.is_legacy() {
        "problem_statement"
    } else {
        "statement"
    };
    if let Some(statement) = Statement::of(problem)? {
        return from_markdown(package, &statement, folder).map(|()| statement.title);
    }
    let title = if problem.title == problem.id {
        problem.short_name()
    } else {
        problem.title.clone()
    };
    match &problem.statement {
        Some(Data::File(path)) => from_polygon(package, path, &title, folder)?,
        _ => package.lacks("a statement, which the format requires; write statement.md"),
    }
    Ok(title)
}

fn from_markdown(package: &Package, statement: &Statement, folder: &str) -> Result<()> {
    let (runner, format) = (package.runner, package.format);
    statement
        .notes
        .iter()
        .for_each(|note| (runner.events)(Event::Note(note)));
    // BAPCtools reads only LaTeX, but only Markdown can show an SVG image.
    let has_svg = statement
        .images
        .iter()
        .any(|image| image.is_one_of(&["svg"]));
    let (extension, text, kinds) = match format {
        Format::Icpc if has_svg => ("md", statement.markdown.clone(), &["png", "jpg", "svg"][..]),
        _ => (
            "tex",
            latex(statement, format == Format::Icpc),
            &["png", "jpg"][..],
        ),
    };
    package.write(
        &format!(
            "{folder}/problem.{}.{extension}",
            language_of(package.problem)
        ),
        text,
    )?;
    for image in &statement.images {
        package.write(&format!("{folder}/{}", image.name), image.bytes.clone())?;
        // DOMjudge shows the page, which can hold any image.
        if !image.is_one_of(kinds) && format != Format::Domjudge {
            package.lacks(format!(
                "the image {}: the format takes only {}; convert it",
                escape(&image.written),
                kinds.join(", ")
            ));
        }
    }
    if format == Format::Domjudge {
        package.write(
            "problem.html",
            page(
                None,
                &[Sheet::new(package.problem, statement, samples(runner)?)],
            )?,
        )?;
    }
    Ok(())
}

fn from_polygon(package: &Package, path: &Path, title: &str, folder: &str) -> Result<()> {
    let text = Data::File(path.into()).read_text(MIB)?.text;
    let Some(mut converted) = polygon::statement(&text, title) else {
        package.lacks(format!(
            "the statement {}: it does not have Polygon's usual frame",
            escape_path(path)
        ));
        return Ok(());
    };
    let own = path.with_file_name("");
    for entry in sorted_entries(&own) {
        let is_image = [".png", ".jpg", ".jpeg", ".pdf"]
            .iter()
            .any(|ending| entry.to_lowercase().ends_with(ending));
        let stem = entry.rsplit_once('.').map_or(&entry[..], |parts| parts.0);
        if is_image && converted.contains(stem) {
            converted = converted.replace(&entry, &portable_name(&entry));
            package.write(
                &format!("{folder}/{}", portable_name(&entry)),
                Data::File(own.join(&entry)).open(Cleaning::None)?,
            )?;
        } else if converted.contains(&format!("{{{entry}}}")) {
            package.lacks(format!(
                "the statement's file {}: the format takes only png, jpg and pdf; convert it",
                escape(entry)
            ));
        }
    }
    package.write(
        &format!("{folder}/problem.{}.tex", language_of(package.problem)),
        converted,
    )?;
    let (all, language) = (
        own.join(".."),
        folder_name(package.problem).unwrap_or_default(),
    );
    if polygon::language_code(language).is_none() {
        package.lacks(format!(
            "the statement's language, {}: its file is named as English",
            escape(language)
        ));
    }
    let others = sorted_entries(&all)
        .into_iter()
        .filter(|name| name != language && all.join(name).join("problem.tex").is_file());
    others.for_each(|name| {
        package.lacks(format!(
            "the statement in {}: only one language is exported",
            escape(name)
        ))
    });
    if package.format == Format::Domjudge {
        match Some(all.join(".pdf").join(language).join("problem.pdf"))
            .filter(|file| file.is_file())
        {
            Some(file) => package.write("problem.pdf", Data::File(file).open(Cleaning::None)?)?,
            None => package.lacks(
                "a statement that DOMjudge can show: the package has no PDF, so upload one there",
            ),
        }
    }
    Ok(())
}

fn sorted_entries(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.file_name().to_string_lossy().into_owned()));
    names.sort();
    names
}
